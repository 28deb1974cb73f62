import re

from .errors import ConfigError
from .paths import lookup
from .vault import Sensitive

REFERENCE = re.compile(r"\$\$\{|\$\{([^}]+)\}")


def _strings(node):
    """(container, key) for every string under a table or list."""
    for key, value in node.items() if isinstance(node, dict) else enumerate(node):
        if isinstance(value, (dict, list)):
            yield from _strings(value)
        elif isinstance(value, str):
            yield node, key


class Resolver:
    def __init__(self, secrets):
        self._secrets = secrets
        self._tree = self._profile = None
        self._values = {}
        self._trail = []

    def resolve(self, tree, profile):
        self._tree, self._profile = tree, profile
        # Expand everything before storing anything, or an escaped ${ would be expanded twice.
        results = [(node, key, self._expand(node[key])) for node, key in _strings(tree)]
        for node, key, value in results:
            node[key] = value
        self._values.clear()
        return tree

    def _expand(self, value):
        if isinstance(value, dict):
            return {key: self._expand(item) for key, item in value.items()}
        if isinstance(value, list):
            return [self._expand(item) for item in value]
        if not isinstance(value, str) or isinstance(value, Sensitive):
            return value
        whole = REFERENCE.fullmatch(value)
        if whole and whole[1]:
            return self._evaluate(whole[1])
        parts = []

        def replace(match):
            part = self._evaluate(match[1]) if match[1] else "${"
            if isinstance(part, (dict, list)):
                raise ConfigError(f"{match[0]} cannot be part of a string")
            parts.append(part)
            return str(part).lower() if isinstance(part, bool) else str(part)

        text = REFERENCE.sub(replace, value)
        return Sensitive(text) if any(isinstance(part, Sensitive) for part in parts) else text

    def _evaluate(self, expression):
        if expression == "profile":
            return self._profile
        if expression.startswith("secret:"):
            return self._secrets.get(self._evaluate("vault.prefix"), expression.removeprefix("secret:"))
        key, has_fallback, fallback = expression.partition(":-")
        if key in self._values:
            return self._values[key]
        if key in self._trail:
            raise ConfigError("circular reference: " + " -> ".join([*self._trail, key]))
        try:
            written = lookup(self._tree, key)
        except KeyError:
            if has_fallback:
                return fallback
            raise ConfigError(f"{key} is not set") from None
        self._trail.append(key)
        try:
            self._values[key] = self._expand(written)
        finally:
            self._trail.pop()
        return self._values[key]
