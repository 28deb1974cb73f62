class ConfigError(Exception):
    """The settings cannot be loaded."""
