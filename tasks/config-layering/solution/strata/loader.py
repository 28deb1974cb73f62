from copy import deepcopy

from . import environment
from .config import Config
from .documents import Documents
from .merge import merge
from .paths import assign, lookup
from .profiles import file_layers
from .references import Resolver
from .vault import Secrets


class Loader:
    def __init__(self, root, environ=None, vault=None):
        self._documents = Documents(root)
        self._environment = environment.settings_from(environ or {})
        self._secrets = Secrets(vault)
        self._stacks = {}

    def _stack(self, layers):
        """The layers merged. Profiles mostly start with the same ones, so each run of layers is merged once."""
        if not layers:
            return {}
        labels = tuple(layer.label for layer in layers)
        if labels not in self._stacks:
            self._stacks[labels] = merge(self._stack(layers[:-1]), layers[-1].values)
        return self._stacks[labels]

    def load(self, profile, overrides=None):
        tree = deepcopy(self._stack(file_layers(self._documents, profile)))
        environment.apply(tree, self._environment)
        for key, value in (overrides or {}).items():
            assign(tree, key, deepcopy(value))
        return Config(profile, Resolver(self._secrets).resolve(tree, profile))

    def explain(self, profile, key):
        found = []
        for layer in file_layers(self._documents, profile):
            for spelling in (key, key + "+"):
                try:
                    found.append((layer.label, deepcopy(lookup(layer.values, spelling))))
                except KeyError:
                    continue
        if key in self._environment:
            found.append(("environment", self._environment[key]))
        return found
