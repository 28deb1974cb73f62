import re
from contextlib import contextmanager

from .buffer import Buffer
from .edits import Edit
from .errors import HistoryError
from .history import History, Step
from .markers import MarkerSet
from .selection import Selection, normalise, shifted


class Document:
    def __init__(self, text=""):
        self._buffer = Buffer(text)
        self._history = History()
        self._selections = (Selection(0, 0),)
        self._pending = []
        self._depth = 0
        self.markers = MarkerSet(self._buffer)

    @property
    def text(self):
        return self._buffer.text

    @property
    def selections(self):
        return self._selections

    def select(self, *ranges):
        """Set the selections to one or more (anchor, head) pairs."""
        if not ranges:
            raise ValueError("there is always at least one selection")
        wanted = [Selection(*pair) for pair in ranges]
        for item in wanted:
            self._buffer.check(item.start, item.end)
        self._selections = normalise(wanted)
        self._history.end_typing()

    def group(self):
        return self._group(typing=False)

    @contextmanager
    def _group(self, typing):
        mark = len(self._pending)
        before, was_typing = self._selections, self._history.typing
        self._depth += 1
        try:
            yield
        except BaseException:
            while len(self._pending) > mark:
                self._run(self._pending.pop().inverse())
            self._selections, self._history.typing = before, was_typing
            raise
        finally:
            self._depth -= 1
        if not self._depth and self._pending:
            edits, self._pending = self._pending, []
            self._history.push(Step(edits, before, self._selections), typing)

    def replace(self, start, end, text):
        self._buffer.check(start, end)
        if start == end and not text:
            return
        edit = Edit(start, self.text[start:end], text)
        with self.group():
            self._run(edit)
            self._pending.append(edit)

    def insert(self, pos, text):
        self.replace(pos, pos, text)

    def delete(self, start, end):
        self.replace(start, end, "")

    def type(self, text):
        """Replace every selection with text: one edit each, last to first.

        Outside a group, consecutive calls make one run of typing. Another step, an undo, a redo
        or a call of select() ends the run.
        """
        with self._group(typing=True):
            for item in reversed(self._selections):
                self.replace(item.start, item.end, text)

    def replace_all(self, needle, text):
        """Replace every occurrence in one step: one edit each, last to first. Returns how many."""
        if not needle:
            raise ValueError("nothing to search for")
        edits = [Edit(m.start(), needle, text) for m in re.finditer(re.escape(needle), self.text)]
        edits.reverse()
        with self.group():
            self._buffer.apply_all(edits)
            for edit in edits:
                self.markers.shift(edit)
                self._selections = shifted(self._selections, edit)
            self._pending.extend(edits)
        return len(edits)

    def undo(self):
        """Returns whether there was anything to undo."""
        self._require_closed()
        step = self._history.back()
        if step is None:
            return False
        for edit in reversed(step.edits):
            self._run(edit.inverse())
        self._selections = step.before
        return True

    def redo(self):
        """Returns whether there was anything to redo."""
        self._require_closed()
        step = self._history.forward()
        if step is None:
            return False
        for edit in step.edits:
            self._run(edit)
        self._selections = step.after
        return True

    def _require_closed(self):
        if self._depth:
            raise HistoryError("a group is still open")

    def _run(self, edit):
        self._buffer.apply(edit)
        self.markers.shift(edit)
        self._selections = shifted(self._selections, edit)
