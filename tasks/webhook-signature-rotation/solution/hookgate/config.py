"""The `sources` section of the gateway's settings."""

from dataclasses import dataclass, field

DEFAULT_TOLERANCE = 300


class ConfigError(ValueError):
    pass


@dataclass(frozen=True)
class Secret:
    id: str
    value: str = field(repr=False)
    expires_at: int | None = None

    def expired(self, now):
        return self.expires_at is not None and now >= self.expires_at


@dataclass(frozen=True)
class Source:
    name: str
    secrets: tuple
    tolerance: int = DEFAULT_TOLERANCE


def load_sources(raw):
    sources = {}
    for name, entry in raw.items():
        tolerance = entry.get("tolerance", DEFAULT_TOLERANCE)
        if type(tolerance) is not int or tolerance <= 0:
            raise ConfigError(f"{name}: tolerance must be a positive integer")
        sources[name] = Source(name, _load_secrets(name, entry), tolerance)
    return sources


def _load_secrets(name, entry):
    if ("secret" in entry) == ("secrets" in entry):
        raise ConfigError(f"{name}: give either secret or secrets")
    items = entry["secrets"] if "secrets" in entry else [{"id": "default", "value": entry["secret"]}]
    if not isinstance(items, list) or not items:
        raise ConfigError(f"{name}: secrets must be a non-empty list")
    secrets = {}
    for item in items:
        for key in ("id", "value"):
            if not isinstance(item, dict) or not isinstance(item.get(key), str) or not item[key]:
                raise ConfigError(f"{name}: a secret's {key} must be a non-empty string")
        if item["id"] in secrets:
            raise ConfigError(f"{name}: secret id {item['id']} is repeated")
        if "expires_at" in item and type(item["expires_at"]) is not int:
            raise ConfigError(f"{name}: expires_at must be an integer")
        secrets[item["id"]] = Secret(item["id"], item["value"], item.get("expires_at"))
    return tuple(secrets.values())
