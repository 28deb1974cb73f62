"""Named searches, exported as JSON.

Version 1 held the queries as they were typed, and called the tag field "label". Version 2 holds them as printed.
"""

import json

from .parser import parse
from .printer import to_text
from .rewrite import rename_field

VERSION = 2


def _read(text, version):
    if version == 1:
        return rename_field(parse(text, ("title", "path", "body", "label")), "label", "tag")
    return parse(text)


class SavedSearches:
    def __init__(self):
        self._queries = {}

    def save(self, name, text):
        self._queries[name] = parse(text)

    def get(self, name):
        return self._queries[name]

    def dumps(self):
        searches = {name: to_text(query) for name, query in self._queries.items()}
        return json.dumps({"version": VERSION, "searches": searches})

    @classmethod
    def loads(cls, text):
        data = json.loads(text)
        if not 1 <= data["version"] <= VERSION:
            raise ValueError("this file is from a newer release")
        saved = cls()
        saved._queries = {name: _read(query, data["version"]) for name, query in data["searches"].items()}
        return saved
