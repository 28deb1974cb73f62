"""What the search has decided so far, and the requirements that follow from it."""

ROOT = "<project>"


class State:
    def __init__(self, catalog):
        self._catalog = catalog
        self.pins = {}
        self._edges = {}  # package -> [(origin, requirement)]
        self._extras = {}  # package -> extra -> who asks for it
        self._prereleases = set()
        self._revisions = {}
        self._saved = []

    def require(self, origin, requirement):
        name = requirement.name
        edges = self._edges.setdefault(name, [])
        if (origin, requirement) in edges:
            return
        edges.append((origin, requirement))
        self._touch(name)
        if requirement.names_prerelease:
            self._prereleases.add(name)
        for extra in requirement.extras:
            known = extra in self._extras.setdefault(name, {})
            self._extras[name].setdefault(extra, set()).add(origin)
            if not known and name in self.pins:
                self._expand(name, extra)

    def pin(self, release):
        self._saved.append(
            (
                {name: list(edges) for name, edges in self._edges.items()},
                {name: {x: set(askers) for x, askers in extras.items()} for name, extras in self._extras.items()},
                set(self._prereleases),
            )
        )
        self.pins[release.name] = release
        for extra in list(self.extras_of(release.name)):
            self._expand(release.name, extra)
        for requirement in self._catalog.metadata(release).requires:
            self.require(release.name, requirement)

    def unpin(self, name):
        """Take back the latest pin and everything that followed from it."""
        del self.pins[name]
        abandoned = self._edges
        self._edges, self._extras, self._prereleases = self._saved.pop()
        # Revisions only go up: the finder keys its lists on them.
        for target, edges in abandoned.items():
            if edges != self._edges.get(target):
                self._touch(target)

    def _expand(self, name, extra):
        for requirement in self._catalog.metadata(self.pins[name]).extras.get(extra, ()):
            self.require(name, requirement)

    def _touch(self, name):
        self._revisions[name] = self.revision(name) + 1

    def revision(self, name):
        return self._revisions.get(name, 0)

    def requirements_on(self, name):
        return [requirement for _, requirement in self._edges.get(name, ())]

    def origins_of(self, name):
        return {origin for origin, _ in self._edges.get(name, ())}

    def extras_of(self, name):
        return self._extras.get(name, {})

    def allows_prereleases(self, name):
        return name in self._prereleases

    def undecided(self):
        return [name for name, edges in self._edges.items() if edges and name not in self.pins]

    def consistent(self):
        return all(
            requirement.accepts(release.version)
            for name, release in self.pins.items()
            for requirement in self.requirements_on(name)
        )
