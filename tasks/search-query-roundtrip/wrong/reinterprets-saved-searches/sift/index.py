"""Answers queries from the distinct values of each field, without keeping the documents."""

from .evaluate import values
from .nodes import FIELDS, And, Equals, Like, Not, Or
from .patterns import fits


class Index:
    def __init__(self):
        self._ids = set()
        self._postings = {field: {} for field in FIELDS}

    def add(self, document_id, document):
        if document_id in self._ids:
            raise ValueError(f"{document_id!r} is already indexed")
        self._ids.add(document_id)
        for field in FIELDS:
            for value in values(document, field):
                self._postings[field].setdefault(value, set()).add(document_id)

    def search(self, node):
        """The set of matching ids."""
        if isinstance(node, Not):
            return self._ids - self.search(node.operand)
        if isinstance(node, And):
            return set.intersection(*map(self.search, node.operands))
        if isinstance(node, Or):
            return set.union(*map(self.search, node.operands))
        if isinstance(node, Like):
            return set().union(*(ids for value, ids in self._postings[node.field].items() if fits(node.items, value)))
        wanted = node.value.casefold()
        if isinstance(node, Equals):
            return set(self._postings[node.field].get(wanted, ()))
        found = set()
        for field in [node.field] if node.field else FIELDS:
            for value, ids in self._postings[field].items():
                if wanted in value:
                    found |= ids
        return found
