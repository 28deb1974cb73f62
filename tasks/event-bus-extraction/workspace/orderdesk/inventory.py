from collections import Counter

from .errors import OutOfStock
from .events import StockLow, StockReceived

LOW = 2


class Inventory:
    def __init__(self, bus):
        self._bus = bus
        self._stock = Counter()

    def available(self, sku):
        return self._stock[sku]

    def receive(self, sku, quantity):
        self._stock[sku] += quantity
        self._bus.publish(StockReceived(sku, quantity))

    def reserve(self, lines):
        """Take all the lines out of stock, or none."""
        wanted = Counter()
        for line in lines:
            wanted[line.sku] += line.quantity
        if short := wanted - self._stock:
            raise OutOfStock(", ".join(short))
        self._stock.subtract(wanted)
        for sku in wanted:
            if self._stock[sku] <= LOW:
                self._bus.publish(StockLow(sku, self._stock[sku]))

    def release(self, lines):
        for line in lines:
            self._stock[line.sku] += line.quantity
