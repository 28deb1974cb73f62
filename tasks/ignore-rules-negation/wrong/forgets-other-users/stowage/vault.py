from .incremental import apply_changes
from .matcher import Matcher
from .purge import purge
from .scan import scan
from .usage import estimate


class Vault:
    def __init__(self, tree):
        self.tree = tree
        self.manifest = {}
        self._uses = {}

    def backup(self):
        matcher = Matcher(self.tree)
        self.manifest, self._uses = scan(self.tree, matcher), matcher.uses
        return self.manifest

    def update(self, paths):
        self.manifest, self._uses = apply_changes(self.tree, Matcher(self.tree), self.manifest, self._uses, paths)
        return self.manifest

    def explain(self, path):
        return Matcher(self.tree).verdict(path, False)

    def estimate(self):
        return estimate(self.tree, Matcher(self.tree))

    def purge(self):
        purge(self.tree, Matcher(self.tree))
