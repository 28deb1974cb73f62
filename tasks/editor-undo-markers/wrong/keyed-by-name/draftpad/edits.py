from dataclasses import dataclass, field


@dataclass(frozen=True)
class Edit:
    start: int
    old: str
    new: str
    # marker -> (before, after), for the markers this edit touched when it last ran in either direction
    moved: dict = field(default_factory=dict, compare=False)

    @property
    def end(self):
        return self.start + len(self.old)

    @property
    def new_end(self):
        return self.start + len(self.new)

    def inverse(self):
        return Edit(self.start, self.new, self.old, self.moved)

    def map(self, pos, gravity):
        """The ordinary rule."""
        if pos < self.start:
            return pos
        if pos > self.end:
            return pos + self.new_end - self.end
        return self.start if gravity == "left" else self.new_end
