import time

from .cache import TTLCache

PRICE_TTL = 300


class Catalog:
    """Prices in cents. `fetch` takes a list of SKUs and returns {sku: price} from the price service."""

    def __init__(self, fetch, capacity=5000, clock=time.monotonic):
        self._fetch = fetch
        self.cache = TTLCache(capacity, PRICE_TTL, clock)

    def price(self, sku):
        price = self.cache.get(sku)
        if price is None:
            price = self._fetch([sku])[sku]
            self.cache.set(sku, price)
        return price

    def basket_total(self, quantities):
        prices = self.cache.get_many(quantities)
        missing = [sku for sku in quantities if sku not in prices]
        if missing:
            for sku, price in self._fetch(missing).items():
                self.cache.set(sku, price)
                prices[sku] = price
        return sum(prices[sku] * count for sku, count in quantities.items())
