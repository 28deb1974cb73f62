from collections import Counter


class GroupLimits:
    """Counts the running jobs of each group. A group with no limit is unlimited."""

    def __init__(self, limits):
        self._limits = dict(limits)
        self._running = Counter()

    def has_room(self, group):
        return group not in self._limits or self._running[group] < self._limits[group]

    def acquire(self, group):
        self._running[group] += 1

    def release(self, group):
        self._running[group] = max(0, self._running[group] - 1)
