from .errors import ConfigError


class Sensitive(str):
    """Text that is, or contains, a secret."""


class Secrets:
    def __init__(self, read):
        self._read = read
        self._known = {}

    def get(self, prefix, name):
        path = f"{prefix}/{name}"
        if path not in self._known:
            self._known[path] = self._fetch(path)
        return self._known[path]

    def _fetch(self, path):
        if self._read is None:
            raise ConfigError(f"no vault to read {path} from")
        try:
            return Sensitive(self._read(path))
        except (LookupError, OSError) as error:
            raise ConfigError(f"cannot read secret {path}") from error
