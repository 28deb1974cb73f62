import pytest
from pricecache import Catalog, TTLCache


class Clock:
    now = 1000

    def __call__(self):
        return self.now


@pytest.fixture
def clock():
    return Clock()


@pytest.fixture(params=["get", "get_many"])
def read(request):
    if request.param == "get":
        return lambda cache, key: cache.get(key)
    return lambda cache, key: cache.get_many([key]).get(key)


def test_reading_does_not_extend_life(clock, read):
    cache = TTLCache(4, 10, clock)
    cache.set("a", 1)
    clock.now += 9
    assert read(cache, "a") == 1
    clock.now += 1
    assert read(cache, "a") is None
    assert "a" not in cache
    assert (cache.hits, cache.misses) == (1, 1)


def test_writing_restarts_life(clock, read):
    cache = TTLCache(4, 10, clock)
    cache.set("a", 1)
    clock.now += 8
    cache.set("a", 2)
    clock.now += 8
    assert read(cache, "a") == 2


def test_ttl_override(clock, read):
    cache = TTLCache(4, 10, clock)
    cache.set("short", 1, ttl=2)
    cache.set("long", 2, ttl=60)
    clock.now += 2
    assert read(cache, "short") is None
    clock.now += 50
    assert read(cache, "long") == 2


def test_reading_protects_from_eviction(clock, read):
    cache = TTLCache(2, 10, clock)
    cache.set("a", 1)
    cache.set("b", 2)
    read(cache, "a")
    assert "b" in cache
    cache.set("c", 3)
    assert [key for key in "abc" if key in cache] == ["a", "c"]


def test_expired_entries_are_evicted_first(clock, read):
    cache = TTLCache(2, 10, clock)
    cache.set("old", 1)
    clock.now += 6
    cache.set("young", 2)
    read(cache, "old")
    clock.now += 6
    cache.set("new", 3)
    assert cache.get_many(["old", "young", "new"]) == {"young": 2, "new": 3}


def test_falsy_values_are_hits(clock):
    cache = TTLCache(4, 10, clock)
    cache.set("free", 0)
    cache.set("none", None)
    assert cache.get("free", 5) == 0
    assert cache.get_many(["free", "none", "absent"]) == {"free": 0, "none": None}
    assert (cache.hits, cache.misses) == (3, 1)


def test_popular_product_is_refetched_every_five_minutes(clock):
    answers = iter([100, 200, 300])
    catalog = Catalog(lambda skus: {"mug": next(answers)}, clock=clock)
    seen = []
    for _ in range(11):
        seen.append(catalog.price("mug"))
        clock.now += 60
    assert seen == [100] * 5 + [200] * 5 + [300]


def test_basket_refetches_only_expired_prices(clock):
    prices, calls = {"mug": 100, "tea": 30}, []

    def fetch(skus):
        calls.append(list(skus))
        return {sku: prices[sku] for sku in skus}

    catalog = Catalog(fetch, clock=clock)
    catalog.price("mug")
    clock.now += 86400
    catalog.price("tea")
    prices["mug"] = 150
    assert catalog.basket_total({"mug": 2, "tea": 1}) == 330
    assert calls == [["mug"], ["tea"], ["mug"]]
