class KilnError(Exception):
    pass


class ManifestError(KilnError):
    """kiln.toml makes no sense."""


class BuildError(KilnError):
    """A target could not be built."""
