import os
import time
from pathlib import Path

from . import compaction, hints, segments
from .formats import CURRENT, encode
from .model import Change, Place, validate


class Store:
    def __init__(self, path, segment_size=1 << 20, clock=time.time, append=segments.append):
        self.path = Path(path)
        self.clock = clock
        self._segment_size = segment_size
        self._append = append
        self._index = {}  # key -> place of its last change, deletions included
        self.path.mkdir(parents=True, exist_ok=True)
        found = segments.find(self.path)
        torn = found.pop() if found and found[-1].size < segments.HEADER_SIZE else None
        self._segments = {segment.id: segment for segment in found}
        for segment in found[:-1]:
            self._index.update(hints.places(segment))
        if found:
            changes, end = found[-1].scan(sealed=torn is not None)
            self._index.update((change.key, place) for change, place in changes)
            if end < found[-1].size:
                os.truncate(found[-1].path, end)
        if torn:
            torn.path.unlink()

    def __contains__(self, key):
        return key in self._index and self._index[key].live(self.clock())

    def __len__(self):
        return len(self.keys())

    def keys(self):
        now = self.clock()
        return sorted(key for key, place in self._index.items() if place.live(now))

    def lookup(self, key):
        """The key's value and expiry as a Change, or None if it is absent."""
        if key not in self:
            return None
        place = self._index[key]
        return Change(key, self._segments[place.segment].read(key, place), place.expires_at)

    def get(self, key, default=None):
        change = self.lookup(key)
        return change.value if change else default

    def expiry(self, key):
        if key not in self:
            raise KeyError(key)
        return self._index[key].expires_at

    def put(self, key, value, expires_at=None):
        if value is None:
            raise ValueError("bad value")
        self.write([Change(key, value, expires_at)])

    def delete(self, key):
        """Returns whether the key was there."""
        if key not in self:
            return False
        self.write([Change(key, None)])
        return True

    def rename(self, old, new):
        """Replaces whatever `new` held. Raises KeyError if `old` is absent."""
        change = self.lookup(old)
        if change is None:
            raise KeyError(old)
        if old != new:
            self.write([change._replace(key=new), Change(old, None)])

    def delete_prefix(self, prefix):
        """Returns the number of keys deleted."""
        doomed = [key for key in self.keys() if key.startswith(prefix)]
        self.write(Change(key, None) for key in doomed)
        return len(doomed)

    def sealed(self):
        return sorted(self._segments)[:-1]

    def compact(self, ids=None):
        if ids is None:
            if self._segments:
                self._roll()
            ids = self.sealed()
        ids = sorted(set(ids))
        if not set(ids) <= set(self.sealed()):
            raise ValueError("not a sealed segment")
        for number in ids:
            segment = self._segments[number]
            earlier = {}
            for other in sorted(self._segments):
                if other < number:
                    earlier.update(hints.places(self._segments[other]))
            survives = compaction.rewrite(segment, self._index, earlier, now=self.clock())
            self._index = {key: place for key, place in self._index.items() if place.segment != number}
            if survives:
                for key, place in hints.places(segment):
                    self._index.setdefault(key, place)
            else:
                del self._segments[number]
            # Where a deletion was dropped, an earlier one now does its job and has to be kept.
            self._index = earlier | self._index

    def _newest(self):
        return self._segments[max(self._segments)] if self._segments else None

    def _roll(self):
        last = self._newest()
        if last:
            hints.save(last)
        segment = segments.Segment(self.path, last.id + 1 if last else 1)
        try:
            self._append(segment.path, segments.header(CURRENT))
        except OSError:
            segment.path.unlink(missing_ok=True)
            raise
        self._segments[segment.id] = segment
        return segment

    def write(self, changes):
        changes = list(changes)
        for change in changes:
            validate(change)
        if not changes:
            return
        segment = self._newest()
        if segment is None or segment.version != CURRENT or segment.size >= self._segment_size:
            segment = self._roll()
        data, offset = encode(changes), segment.size
        try:
            self._append(segment.path, data)
        except OSError:
            os.truncate(segment.path, offset)
            raise
        for change in changes:
            self._index[change.key] = Place(segment.id, offset, len(data), change.value is None, change.expires_at)
