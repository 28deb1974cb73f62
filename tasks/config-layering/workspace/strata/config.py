from .paths import lookup
from .vault import Sensitive

HIDDEN = "***"
_REQUIRED = object()


def redact(value):
    if isinstance(value, dict):
        return {key: redact(item) for key, item in value.items()}
    if isinstance(value, list):
        return [redact(item) for item in value]
    return HIDDEN if isinstance(value, Sensitive) else value


class Config:
    """The finished settings of one profile."""

    def __init__(self, profile, tree):
        self.profile = profile
        self._tree = tree

    def get(self, key, default=_REQUIRED):
        try:
            return lookup(self._tree, key)
        except KeyError:
            if default is _REQUIRED:
                raise
            return default

    def as_dict(self):
        return self._tree

    def redacted(self):
        return redact(self._tree)
