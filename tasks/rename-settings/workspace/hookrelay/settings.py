DEFAULTS = {"url": "https://hooks.example.com", "timeout": 10.0, "retries": 2, "batch": 50}

_ENV = {
    "RELAY_URL": ("url", lambda text: text.rstrip("/")),
    "RELAY_TIMEOUT": ("timeout", float),
    "RELAY_RETRIES": ("retries", int),
    "RELAY_BATCH": ("batch", int),
}


def load_settings(env):
    values = dict(DEFAULTS)
    for variable, (key, parse) in _ENV.items():
        if env.get(variable):
            try:
                values[key] = parse(env[variable])
            except ValueError:
                raise ValueError(f"{variable} is not valid: {env[variable]!r}") from None
    if values["batch"] < 1:
        raise ValueError("RELAY_BATCH must be at least 1")
    return values
