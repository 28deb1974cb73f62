from dataclasses import dataclass

from .align import ALIGNMENTS, pad
from .truncation import truncate
from .wrapping import wrap


@dataclass
class Column:
    header: str
    align: str = "left"
    max_width: int | None = None
    overflow: str = "wrap"

    def __post_init__(self):
        if self.align not in ALIGNMENTS:
            raise ValueError(f"unknown alignment {self.align!r}")
        if self.overflow not in ("wrap", "truncate"):
            raise ValueError(f"unknown overflow {self.overflow!r}")

    def lines(self, text, columns, header=False):
        if header or self.overflow == "truncate":
            lines = [truncate(line, columns) for line in text.split("\n")]
        else:
            lines = wrap(text, columns)
        return [pad(line, columns, self.align) for line in lines]
