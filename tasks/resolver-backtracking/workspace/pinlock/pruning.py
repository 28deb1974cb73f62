"""Saves the search from trying broken releases again and again."""


class DeadEnds:
    """Releases that need something the index cannot supply."""

    def __init__(self, catalog):
        self._catalog = catalog
        self._releases = set()

    def __contains__(self, release):
        return release in self._releases

    def inspect(self, release, state, finder):
        """Look at a release that has just been pinned. True if it is a dead end."""
        for requirement in self._catalog.metadata(release).requires:
            if requirement.name not in state.pins and not finder.candidates(state, requirement.name):
                self._releases.add(release)
                return True
        return False
