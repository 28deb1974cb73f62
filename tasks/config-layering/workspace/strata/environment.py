from .errors import ConfigError
from .paths import assign, lookup

PREFIX = "STRATA_"
BOOLEANS = {"true": True, "1": True, "false": False, "0": False}


def settings_from(environ):
    return {
        name.removeprefix(PREFIX).lower().replace("__", "."): text
        for name, text in sorted(environ.items())
        if name.startswith(PREFIX)
    }


def convert(text, like):
    if isinstance(like, bool):
        return BOOLEANS[text.lower()]
    if isinstance(like, (int, float)):
        return type(like)(text)
    if isinstance(like, list):
        return [part.strip() for part in text.split(",") if part.strip()]
    return text


def apply(tree, settings):
    for key, text in settings.items():
        try:
            current = lookup(tree, key)
        except KeyError:
            current = None
        try:
            value = convert(text, current)
        except (KeyError, ValueError):
            raise ConfigError(f"{key}: {text!r} is not a valid {type(current).__name__}") from None
        assign(tree, key, value)
