MAX_QUANTITY = 999


class Cart:
    """Products and their quantities, in the order in which they were first added."""

    def __init__(self, catalog):
        self.catalog = catalog
        self._quantities = {}

    @property
    def currency(self):
        return self.catalog.currency

    def add(self, sku, quantity=1):
        return self.set_quantity(sku, self._quantities.get(sku, 0) + quantity)

    def set_quantity(self, sku, quantity):
        self.catalog.product(sku)
        if not 0 <= quantity <= MAX_QUANTITY:
            raise ValueError(f"the quantity must be between 0 and {MAX_QUANTITY}")
        if quantity:
            self._quantities[sku] = quantity
        else:
            self._quantities.pop(sku, None)
        return self

    def merge(self, other):
        """Take over a guest's cart when they sign in."""
        if other.currency != self.currency:
            raise ValueError("the carts belong to different shops")
        for product, quantity in other.entries():
            self.set_quantity(product.sku, max(quantity, self._quantities.get(product.sku, 0)))
        return self

    def entries(self):
        return [(self.catalog.product(sku), quantity) for sku, quantity in self._quantities.items()]

    def grams(self):
        return sum(product.grams * quantity for product, quantity in self.entries())
