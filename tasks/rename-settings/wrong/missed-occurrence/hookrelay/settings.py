from dataclasses import dataclass


@dataclass(frozen=True)
class Settings:
    base_url: str = "https://hooks.example.com"
    timeout_seconds: float = 10.0
    max_retries: int = 2
    batch_size: int = 50


_ENV = {
    "RELAY_URL": ("base_url", lambda text: text.rstrip("/")),
    "RELAY_TIMEOUT": ("timeout_seconds", float),
    "RELAY_RETRIES": ("max_retries", int),
    "RELAY_BATCH": ("batch_size", int),
}


def load_settings(env):
    values = {}
    for variable, (key, parse) in _ENV.items():
        if env.get(variable):
            try:
                values[key] = parse(env[variable])
            except ValueError:
                raise ValueError(f"{variable} is not valid: {env[variable]!r}") from None
    settings = Settings(**values)
    if settings.batch_size < 1:
        raise ValueError("RELAY_BATCH must be at least 1")
    return settings
