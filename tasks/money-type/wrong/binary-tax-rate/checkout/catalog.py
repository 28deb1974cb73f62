import csv
from dataclasses import dataclass

from .currencies import lookup
from .money import Money


class UnknownProduct(LookupError):
    pass


@dataclass(frozen=True)
class Product:
    sku: str
    category: str
    price: Money
    grams: int


class Catalog:
    """One shop's price list: CSV with the columns sku, category, price and grams."""

    def __init__(self, text, currency):
        lookup(currency)
        self.currency = currency
        self._products = {}
        for row in csv.DictReader(text.strip().splitlines()):
            sku = row["sku"].strip()
            if sku in self._products:
                raise ValueError(f"{sku} is listed twice")
            price = Money.parse(row["price"], currency)
            self._products[sku] = Product(sku, row["category"].strip(), price, int(row["grams"] or 0))

    def product(self, sku):
        try:
            return self._products[sku]
        except KeyError:
            raise UnknownProduct(sku) from None

    def in_category(self, category):
        """Cheapest first."""
        products = (p for p in self._products.values() if p.category == category)
        return sorted(products, key=lambda p: (p.price, p.sku))
