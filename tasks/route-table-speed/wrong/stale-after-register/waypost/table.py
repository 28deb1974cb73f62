from itertools import count

from .trie import Trie


class Table:
    """A router's routes and mounts, by name."""

    def __init__(self, converters, ignore_case):
        self._entries = {}
        self._places = {}
        self._counter = count()
        self._converters = converters
        self._ignore_case = ignore_case
        self._trie = Trie(converters, ignore_case)

    def put(self, entry):
        self._entries[entry.name] = entry
        self._places.setdefault(entry.name, next(self._counter))
        self._trie.add(entry)
        entry.on_switch = self._refile
        return entry

    def _refile(self, name):
        if name in self._entries:
            self._trie.add(self._entries[name])

    def remove(self, name):
        del self._entries[name]
        del self._places[name]
        self._trie.discard(name)

    def get(self, name):
        return self._entries[name]

    def in_order(self):
        return sorted(self._entries.values(), key=lambda entry: -entry.priority)

    def candidates(self, segments):
        """The entries that might match, in order of precedence."""
        if self._trie.version != self._converters.version:
            self._trie = Trie(self._converters, self._ignore_case)
            for entry in self._entries.values():
                self._trie.add(entry)
        entries = [self._entries[name] for name in self._trie.names(segments)]
        return sorted(entries, key=lambda entry: (-entry.priority, self._places[entry.name]))
