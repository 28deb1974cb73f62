"""The tables that every format shows, as plain text cells."""

from dataclasses import dataclass

from harness.formatting import UNKNOWN


@dataclass(frozen=True)
class Table:
    title: str
    header: list[str]
    rows: list[list[str]]
    words: tuple[int, ...] = (0,)
    """The columns that hold words; the others hold numbers."""
    notes: tuple[str, ...] = ()

    def without_unknown_columns(self) -> "Table":
        """Except cost, which a reader must not take for nothing."""
        kept = [
            at
            for at, name in enumerate(self.header)
            if name == "Cost" or any(row[at] not in (UNKNOWN, "") for row in self.rows)
        ]
        words = tuple(kept.index(at) for at in self.words if at in kept)
        return Table(
            self.title,
            [self.header[at] for at in kept],
            [[row[at] for at in kept] for row in self.rows],
            words,
            self.notes,
        )
