"""Keeps the index's answers for the life of a resolver."""


class Catalog:
    def __init__(self, index):
        self._index = index
        self._listings = {}
        self._metadata = {}

    def releases(self, name):
        """Newest first."""
        if name not in self._listings:
            self._listings[name] = sorted(self._index.listing(name), key=lambda r: r.version, reverse=True)
        return self._listings[name]

    def metadata(self, release):
        if release not in self._metadata:
            self._metadata[release] = self._index.metadata(release)
        return self._metadata[release]
