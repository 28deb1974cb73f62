from dataclasses import dataclass


@dataclass(frozen=True)
class Edit:
    start: int
    old: str
    new: str

    @property
    def end(self):
        return self.start + len(self.old)

    @property
    def new_end(self):
        return self.start + len(self.new)

    def inverse(self):
        return Edit(self.start, self.new, self.old)

    def map(self, pos, gravity):
        """The ordinary rule."""
        if pos < self.start:
            return pos
        if pos > self.end:
            return pos + self.new_end - self.end
        return self.start if gravity == "left" else self.new_end
