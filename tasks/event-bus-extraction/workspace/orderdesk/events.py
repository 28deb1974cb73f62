from dataclasses import dataclass


@dataclass(frozen=True)
class StockReceived:
    sku: str
    quantity: int


@dataclass(frozen=True)
class StockLow:
    sku: str
    remaining: int
