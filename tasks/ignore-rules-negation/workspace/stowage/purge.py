"""Frees space by deleting every ignored file.

Files named .stowignore are spared wherever they are: customers maintain them by hand.
"""

from .paths import join
from .rules import RULE_FILE


def purge(tree, matcher, directory=""):
    for name in tree.listdir(directory):
        path = join(directory, name)
        is_dir = not tree.is_file(path)
        if matcher.ignored(path, is_dir):
            if name != RULE_FILE:
                tree.remove(path)
        elif is_dir:
            purge(tree, matcher, path)
