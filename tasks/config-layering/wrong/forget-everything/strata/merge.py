from .errors import ConfigError


def merge(lower, upper):
    """A new table with `upper` laid over `lower`."""
    merged = dict(lower)
    for key, value in upper.items():
        if key.endswith("+"):
            name = key[:-1]
            if not isinstance(value, list) or not isinstance(merged.setdefault(name, []), list):
                raise ConfigError(f"{key} needs lists on both sides")
            merged[name] = merged[name] + value
        elif isinstance(value, dict):
            below = merged.get(key)
            merged[key] = merge(below if isinstance(below, dict) else {}, value)
        else:
            merged[key] = value
    return merged
