"""Decides whether a path is ignored."""

from typing import NamedTuple

from .paths import join, parent
from .rules import RULE_FILE, parse_rules


class Verdict(NamedTuple):
    """`source` (a rule file's path) and `line` name the deciding rule, and are None if there is none."""

    ignored: bool
    source: str | None = None
    line: int | None = None


class Matcher:
    def __init__(self, tree):
        self.tree = tree
        self._chains = {}

    def chain(self, directory):
        """The rules for the entries of `directory`, in order."""
        if directory not in self._chains:
            rules = list(self.chain(parent(directory))) if directory else []
            source = join(directory, RULE_FILE)
            if self.tree.is_file(source):
                rules += parse_rules(self.tree.read(source), source)
            self._chains[directory] = rules
        return self._chains[directory]

    def forget(self, directory):
        self._chains.pop(directory, None)

    def verdict(self, path, is_dir):
        if not path:
            return Verdict(False)
        for rule in reversed(self.chain(parent(path))):
            if rule.matches(path, is_dir):
                return Verdict(not rule.include, rule.source, rule.line)
        return self.verdict(parent(path), True)

    def ignored(self, path, is_dir):
        return self.verdict(path, is_dir).ignored
