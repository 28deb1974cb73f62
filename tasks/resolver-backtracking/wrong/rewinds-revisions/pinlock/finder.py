"""Works out a package's candidates. The search asks for these at every step, so the lists are kept."""


class Finder:
    def __init__(self, catalog, previous):
        self._catalog = catalog
        self._previous = previous
        self._lists = {}
        self._pools = {}

    def candidates(self, state, name):
        key = (name, state.revision(name))
        if key not in self._lists:
            requirements = state.requirements_on(name)
            self._lists[key] = [
                release
                for release in self._pool(state, name)
                if all(requirement.accepts(release.version) for requirement in requirements)
            ]
        return self._lists[key]

    def _pool(self, state, name):
        """The releases on offer before version clauses are applied, in the order to try them."""
        prereleases = state.allows_prereleases(name)
        exact = any(requirement.is_exact for requirement in state.requirements_on(name))
        key = (name, prereleases, exact)
        if key not in self._pools:
            locked, others = [], []
            for release in self._catalog.releases(name):
                if release.version == self._previous.get(name):
                    locked.append(release)
                elif (exact or not release.yanked) and (prereleases or not release.version.is_prerelease):
                    others.append(release)
            self._pools[key] = locked + others
        return self._pools[key]
