"""Frees space by deleting every ignored file.

Files named .stowignore are spared wherever they are: customers maintain them by hand.
"""

from .paths import join
from .rules import RULE_FILE


def purge(tree, matcher, directory=""):
    for name in tree.listdir(directory):
        path = join(directory, name)
        if not tree.is_file(path):
            purge(tree, matcher, path)
        elif name != RULE_FILE and matcher.ignored(path, False):
            tree.remove(path)
