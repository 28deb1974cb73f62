"""Size estimates, for the plan picker."""

from .scan import included_files


def estimate(tree, matcher):
    return sum(len(tree.read(path)) for path in included_files(tree, matcher))
