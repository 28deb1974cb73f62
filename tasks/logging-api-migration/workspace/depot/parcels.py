from dataclasses import dataclass, field


@dataclass
class Parcel:
    id: str
    origin: str
    destination: str
    service: str = "standard"
    weight: int = 1000  # grams
    value: int = 2500  # cents
    damaged: bool = False
    marks: dict = field(default_factory=dict)


class Station:
    def __init__(self, tables, log):
        self.tables = tables
        self.log = log
