from copy import deepcopy

from . import engine
from .records import TAGS, normalise, orphans
from .state import State


class Device:
    """One tablet. Changing a record that it does not have raises KeyError."""

    def __init__(self, device_id):
        self._state = State(device_id)

    @classmethod
    def restore(cls, text):
        device = cls(None)
        device._state = State.load(text)
        return device

    def dump(self):
        return self._state.dump()

    def records(self):
        return deepcopy(self._state.records)

    def conflicts(self):
        """Every conflict noted so far, as (record id, field)."""
        return [tuple(conflict) for conflict in self._state.conflicts]

    def create(self, record_id, fields):
        if record_id in self._state.records:
            raise ValueError(f"{record_id} already exists")
        self._state.records[record_id] = normalise(fields)

    def update(self, record_id, fields):
        self._state.records[record_id] = normalise({**self._state.records[record_id], **fields})

    def unset(self, record_id, name):
        self._state.records[record_id].pop(name, None)

    def tag(self, record_id, tag):
        self.update(record_id, {TAGS: [*self._tags(record_id), tag]})

    def untag(self, record_id, tag):
        self.update(record_id, {TAGS: [other for other in self._tags(record_id) if other != tag]})

    def delete(self, record_id):
        del self._state.records[record_id]
        for orphan in orphans(self._state.records):
            del self._state.records[orphan]

    def sync(self, link):
        engine.sync(self._state, link)

    def _tags(self, record_id):
        return self._state.records[record_id].get(TAGS, [])
