from dataclasses import dataclass

from .edits import Edit


@dataclass
class Step:
    edits: list


class History:
    def __init__(self):
        self.done = []
        self.undone = []
        self._typing = False

    def end_typing(self):
        self._typing = False

    def push(self, step, typing=False):
        self.undone.clear()
        if typing and self._typing:
            self._extend(self.done[-1], step)
        else:
            self.done.append(step)
        self._typing = typing

    def _extend(self, run, step):
        for edit in step.edits:
            last = run.edits[-1]
            if not edit.old and edit.start == last.new_end:
                run.edits[-1] = Edit(last.start, last.old, last.new + edit.new)
            else:
                run.edits.append(edit)

    def back(self):
        return self._transfer(self.done, self.undone)

    def forward(self):
        return self._transfer(self.undone, self.done)

    def _transfer(self, source, target):
        if not source:
            return None
        self.end_typing()
        target.append(source.pop())
        return target[-1]
