from dataclasses import dataclass
from datetime import date

COLUMNS = "p.*, s.name AS supplier"
SOURCE = "parts p LEFT JOIN suppliers s ON s.id = p.supplier_id"


@dataclass(frozen=True)
class Part:
    """A part as the screens show it."""

    id: int
    name: str
    supplier: str
    shelf: str
    unit_cents: int | None
    pack_size: int
    available: int
    minimum: int
    counted: date | None

    @classmethod
    def from_row(cls, row):
        priced = row["pack_cents"] is not None and row["pack_size"]
        return cls(
            id=row["id"],
            name=row["name"],
            supplier=row["supplier"] or "",
            shelf=row["shelf"] or "",
            unit_cents=round(row["pack_cents"] / row["pack_size"]) if priced else None,
            pack_size=row["pack_size"],
            available=row["on_hand"] + row["on_order"],
            minimum=row["minimum"],
            counted=date.fromisoformat(row["counted_at"][:10]) if row["counted_at"] else None,
        )
