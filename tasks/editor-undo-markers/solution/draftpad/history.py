from dataclasses import dataclass


@dataclass
class Step:
    edits: list
    before: tuple
    after: tuple


class History:
    def __init__(self):
        self.done = []
        self.undone = []
        self.typing = False

    def end_typing(self):
        self.typing = False

    def push(self, step, typing=False):
        self.undone.clear()
        if typing and self.typing:
            self._extend(self.done[-1], step)
        else:
            self.done.append(step)
        self.typing = typing

    def _extend(self, run, step):
        run.edits.extend(step.edits)
        run.after = step.after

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
