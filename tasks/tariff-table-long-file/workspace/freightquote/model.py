from dataclasses import dataclass


@dataclass(frozen=True)
class Tariff:
    """Covers weights above `over_g`, up to and including `up_to_g`."""

    year: int
    depot: str
    region: str
    service: str
    over_g: int
    up_to_g: int
    base_cents: int
    per_kg_cents: int
    fuel_bp: int  # hundredths of a percent
