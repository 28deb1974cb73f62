"""Saves the search from trying broken releases again and again."""


class DeadEnds:
    """Releases that need something the index cannot supply."""

    def __init__(self, catalog):
        self._catalog = catalog
        self._releases = set()

    def __contains__(self, release):
        return release in self._releases

    def inspect(self, release):
        """Look at a release that has just been pinned. True if it is a dead end."""
        for requirement in self._catalog.metadata(release).requires:
            # The verdict outlives this branch, so it must not depend on what else is in force.
            if not any(requirement.accepts(other.version) for other in self._catalog.releases(requirement.name)):
                self._releases.add(release)
                return True
        return False
