import json
from decimal import Decimal

from .model import Invoice, Line


def _line(raw):
    discount = Decimal(raw.get("discount_percent", 0))
    if not 0 <= discount <= 100:
        raise ValueError(f"discount out of range: {discount}")
    return Line(
        description=raw["description"].strip(),
        quantity=Decimal(raw["quantity"]),
        unit_price=Decimal(str(raw["unit_price"])),
        tax_percent=Decimal(raw["tax_percent"]),
        discount_percent=discount,
    )


def load_invoice(text):
    raw = json.loads(text)
    if not raw["lines"]:
        raise ValueError(f"{raw['number']} has no lines")
    return Invoice(raw["number"], tuple(_line(line) for line in raw["lines"]))
