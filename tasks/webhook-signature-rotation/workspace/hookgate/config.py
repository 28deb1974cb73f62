"""The `sources` section of the gateway's settings."""

from dataclasses import dataclass, field

DEFAULT_TOLERANCE = 300


class ConfigError(ValueError):
    pass


@dataclass(frozen=True)
class Source:
    name: str
    secret: str = field(repr=False)
    tolerance: int = DEFAULT_TOLERANCE


def load_sources(raw):
    sources = {}
    for name, entry in raw.items():
        secret = entry.get("secret")
        if not isinstance(secret, str) or not secret:
            raise ConfigError(f"{name}: secret must be a non-empty string")
        tolerance = entry.get("tolerance", DEFAULT_TOLERANCE)
        if type(tolerance) is not int or tolerance <= 0:
            raise ConfigError(f"{name}: tolerance must be a positive integer")
        sources[name] = Source(name, secret, tolerance)
    return sources
