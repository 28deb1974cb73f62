from pricecache import Catalog, TTLCache


def test_entry_expires():
    now = [0]
    cache = TTLCache(2, 10, lambda: now[0])
    cache.set("a", 1)
    now[0] = 11
    assert cache.get("a") is None


def test_capacity():
    cache = TTLCache(2, 10, lambda: 0)
    for key in "abc":
        cache.set(key, key)
    assert cache.get_many("abc") == {"b": "b", "c": "c"}


def test_basket_total():
    catalog = Catalog(lambda skus: dict.fromkeys(skus, 250), clock=lambda: 0)
    assert catalog.basket_total({"mug": 2, "tea": 1}) == 750
