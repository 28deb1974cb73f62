"""Decides whether a path is ignored."""

from typing import NamedTuple

from .paths import join, parent
from .rules import RULE_FILE, read_rules


class Verdict(NamedTuple):
    """`source` (a rule file's path) and `line` name the deciding rule, and are None if there is none."""

    ignored: bool
    source: str | None = None
    line: int | None = None


class Matcher:
    def __init__(self, tree):
        self.tree = tree
        self._chains = {}
        self.uses = {}  # directory: the paths that its rule file uses

    def chain(self, directory):
        """The rules for the entries of `directory`, in order."""
        if directory not in self._chains:
            rules = list(self.chain(parent(directory))) if directory else []
            source = join(directory, RULE_FILE)
            if not self.ignored(directory, True) and self.tree.is_file(source):
                rules += read_rules(self.tree, source, directory, self.uses.setdefault(directory, set()))
            self._chains[directory] = rules
        return self._chains[directory]

    def worth_listing(self, directory):
        """Whether anything inside `directory` might be included."""
        if not self.ignored(directory, True):
            return True
        for rule in reversed(self.chain(parent(directory))):
            if rule.covers(directory, True):
                break
            if rule.include and rule.reaches_into(directory):
                return True
        return False

    def verdict(self, path, is_dir):
        if not path:
            return Verdict(False)
        for rule in reversed(self.chain(parent(path))):
            if rule.covers(path, is_dir):
                return Verdict(not rule.include, rule.source, rule.line)
        return Verdict(False)

    def ignored(self, path, is_dir):
        return self.verdict(path, is_dir).ignored
