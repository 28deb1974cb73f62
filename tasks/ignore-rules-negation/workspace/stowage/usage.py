"""Size estimates, for the plan picker."""

from .paths import join


def estimate(tree, matcher):
    total = 0
    pending = [""]
    while pending:
        directory = pending.pop()
        for name in tree.listdir(directory):
            path = join(directory, name)
            if tree.is_file(path):
                if not matcher.ignored(path, False):
                    total += len(tree.read(path))
            elif not matcher.ignored(path, True):
                pending.append(path)
    return total
