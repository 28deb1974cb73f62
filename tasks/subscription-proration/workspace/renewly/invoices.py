from dataclasses import dataclass
from datetime import date

from .money import format_cents


@dataclass(frozen=True)
class Line:
    kind: str  # "charge", or "unused" with an amount of zero or less
    plan: str
    seats: int
    start: date
    end: date
    amount: int


@dataclass(frozen=True)
class Invoice:
    key: str
    subscription: str
    dated: date
    lines: tuple[Line, ...]
    credit_used: int

    @property
    def total(self):
        return sum(line.amount for line in self.lines)

    @property
    def due(self):
        return max(self.total, 0) - self.credit_used

    def render(self):
        rows = [
            f"{line.kind} {line.plan} x{line.seats} {line.start}..{line.end} {format_cents(line.amount)}"
            for line in self.lines
        ]
        return "\n".join([*rows, f"due {format_cents(self.due)}"])
