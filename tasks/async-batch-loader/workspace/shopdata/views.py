"""Request handlers. The server cancels a handler when its client goes away."""

from .errors import NotFound


def _money(cents):
    return f"{cents // 100}.{cents % 100:02d}"


async def product_page(catalog, shop, sku):
    try:
        product = await catalog.product(shop, sku)
    except NotFound:
        return 404, {"error": "no such product"}
    return 200, {"sku": sku, "price": _money(product["cents"])}


async def basket_total(catalog, shop, quantities):
    try:
        products = await catalog.basket(shop, list(quantities))
    except NotFound as error:
        return 409, {"error": "no longer sold", "sku": error.key[1]}
    total = sum(product["cents"] * count for product, count in zip(products, quantities.values()))
    return 200, {"total": _money(total)}
