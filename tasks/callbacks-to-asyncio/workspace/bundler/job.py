"""One export, from opening the archive to committing or aborting it."""

from collections import deque

from .errors import Cancelled, NotFound
from .model import Report


class _Slot:
    def __init__(self, entry):
        self.entry = entry
        self.ready = False
        self.data = None
        self.error = None
        self.stop = None


class Job:
    def __init__(self, downloads, entries, archive, window, done):
        self._downloads = downloads
        self._entries = iter(entries)
        self._archive = archive
        self._window = window
        self._done = done
        self._slots = deque()
        self._report = Report()
        self._taking = True
        self._busy = False
        self._needs_abort = False
        self._finished = False
        self._error = None

    def start(self):
        self._call(self._archive.open, then=self._opened)

    def cancel(self):
        if not self._finished:
            self._error = Cancelled()
            self._advance()

    def _call(self, method, *args, then):
        def returned(error):
            self._busy = False
            if error is None:
                then()
            elif self._error is None:
                self._error = error
            self._advance()

        self._busy = True
        method(*args, returned)

    def _opened(self):
        self._needs_abort = True

    def _written(self, slot):
        self._report.written.append(slot.entry.name)
        self._report.size += len(slot.data)
        if self._slots:
            self._slots.popleft()

    def _committed(self):
        self._needs_abort = False
        if self._error is None:
            self._finish(None, self._report)

    def _finish(self, error, report):
        self._finished = True
        self._done(error, report)

    def _take(self):
        while self._taking and len(self._slots) < self._window:
            slot = _Slot(None)
            try:
                slot.entry = next(self._entries)
            except StopIteration:
                self._taking = False
                return
            except Exception as error:
                slot.ready, slot.error = True, error
                self._taking = False
            else:
                slot.stop = self._downloads.get(slot.entry.url, lambda e, d, slot=slot: self._fetched(slot, e, d))
            self._slots.append(slot)

    def _fetched(self, slot, error, data):
        slot.ready, slot.data = True, data
        if error is not None and not (slot.entry.optional and isinstance(error, NotFound)):
            slot.error = error
            self._give_up(after=slot)
        self._advance()

    def _give_up(self, after=None):
        self._taking = False
        while self._slots and self._slots[-1] is not after:
            slot = self._slots.pop()
            if not slot.ready:
                slot.stop()

    def _advance(self):
        while not self._finished:
            if self._error is not None:
                self._wind_up()
                return
            self._take()
            if self._busy:
                return
            if not self._slots:
                self._call(self._archive.commit, then=self._committed)
                return
            slot = self._slots[0]
            if not slot.ready:
                return
            if slot.error is not None:
                self._error = slot.error
            elif slot.data is None:
                self._report.skipped.append(self._slots.popleft().entry.name)
            else:
                self._call(self._archive.write, slot.entry.name, slot.data, then=lambda: self._written(slot))
                return

    def _wind_up(self):
        self._give_up()
        if self._busy:
            return
        if self._needs_abort:
            self._needs_abort = False
            self._call(self._archive.abort, then=lambda: None)
        else:
            self._finish(self._error, None)
