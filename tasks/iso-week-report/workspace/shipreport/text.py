from .report import weekly_rows
from .shipments import read_shipments


def render(csv_text, first_day, last_day):
    rows = weekly_rows(read_shipments(csv_text), first_day, last_day)
    return "\n".join(f"{row.label}  week of {row.monday}  {row.parcels:>5}  {row.change:+d}" for row in rows)
