import csv
import io
from dataclasses import dataclass
from datetime import date


@dataclass(frozen=True)
class Shipment:
    shipped: date
    parcels: int


def read_shipments(text):
    rows = csv.DictReader(io.StringIO(text))
    return [Shipment(date.fromisoformat(row["shipped"]), int(row["parcels"])) for row in rows]
