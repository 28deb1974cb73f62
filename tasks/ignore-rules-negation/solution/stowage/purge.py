"""Frees space by deleting every ignored file.

Files named .stowignore are spared wherever they are: customers maintain them by hand.
"""

from .paths import basename, join
from .rules import RULE_FILE


def purge(tree, matcher):
    ignored = [path for path in _files(tree, "") if matcher.ignored(path, False)]
    used = set().union(*matcher.uses.values())
    for path in ignored:
        if basename(path) != RULE_FILE and path not in used:
            tree.remove(path)


def _files(tree, directory):
    for name in tree.listdir(directory):
        path = join(directory, name)
        if tree.is_file(path):
            yield path
        else:
            yield from _files(tree, path)
