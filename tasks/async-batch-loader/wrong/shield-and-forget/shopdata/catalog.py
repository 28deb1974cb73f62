from .loader import Loader


class Catalog:
    """Products, keyed by (shop, sku).

    The database has three coroutines: read(keys), write_price(key, cents), which returns the updated product, and
    reprice_shop(shop, percent). A write that fails or is cancelled may still have been committed. The replies to
    overlapping writes can arrive in any order.
    """

    def __init__(self, database, options=None):
        self._database = database
        self.products = Loader(database.read, options)

    async def product(self, shop, sku):
        return await self.products.load((shop, sku))

    async def basket(self, shop, skus):
        return await self.products.load_many([(shop, sku) for sku in skus])

    async def set_price(self, shop, sku, cents):
        if cents < 0:
            raise ValueError("a price cannot be negative")
        try:
            return await self._database.write_price((shop, sku), cents)
        finally:
            # The reply may already have been overtaken by another write, so it is not cached.
            self.products.invalidate((shop, sku))

    async def reprice_shop(self, shop, percent):
        try:
            await self._database.reprice_shop(shop, percent)
        finally:
            self.products.invalidate_where(lambda key: key[0] == shop)
