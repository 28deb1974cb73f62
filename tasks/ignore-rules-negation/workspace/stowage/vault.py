from .incremental import apply_changes
from .matcher import Matcher
from .purge import purge
from .scan import scan
from .usage import estimate


class Vault:
    def __init__(self, tree):
        self.tree = tree
        self.manifest = {}
        self._matcher = Matcher(tree)

    def backup(self):
        self._matcher = Matcher(self.tree)
        self.manifest = scan(self.tree, self._matcher)
        return self.manifest

    def update(self, paths):
        self.manifest = apply_changes(self.tree, self._matcher, self.manifest, paths)
        return self.manifest

    def explain(self, path):
        return self._matcher.verdict(path, False)

    def estimate(self):
        return estimate(self.tree, self._matcher)

    def purge(self):
        purge(self.tree, self._matcher)
