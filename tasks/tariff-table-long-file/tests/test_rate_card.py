from datetime import date
from itertools import product

import pytest
from freightquote import NoTariff, quote
from freightquote.tariffs import TARIFFS

DEPOTS = {"north": 0, "south": 20, "east": 10, "west": 40}
REGIONS = {"metro": 0, "coast": 90, "valley": 60, "highlands": 270, "islands": 480}
SERVICES = {"economy": 0, "standard": 160, "express": 520}


def card(year, depot, region, service, grams):
    heavy = grams > 31500
    base = (2200 if heavy else 450) + DEPOTS[depot] + REGIONS[region] + SERVICES[service]
    if (year, depot, region, service, heavy) == (2025, "west", "highlands", "economy", True):
        base = 2150
    per_kg = 35 + REGIONS[region] // 30 + SERVICES[service] // 20 + 12 * heavy + 3 * (year - 2025)
    net = base + per_kg * -(-grams // 1000)
    return net + (net * (1450 if region == "islands" else 1200) + 5000) // 10000


@pytest.mark.parametrize(
    "shipment",
    [
        ("south", "islands", "express", 12000),
        ("west", "highlands", "economy", 40000),
        ("north", "coast", "standard", 31500),
    ],
    ids=["fuel", "base", "band"],
)
def test_reported_quotes(shipment):
    assert quote(*shipment, date(2026, 2, 2)) == card(2026, *shipment)


@pytest.mark.parametrize("year", [2025, 2026])
def test_whole_card(year):
    shipped = date(year, 6, 1)
    for shipment in product(DEPOTS, REGIONS, SERVICES, [1, 30000, 31500, 31501, 70000]):
        if (year, *shipment) == (2025, "north", "coast", "standard", 31500):
            with pytest.raises(NoTariff):
                quote(*shipment, shipped)
        else:
            assert quote(*shipment, shipped) == card(year, *shipment), shipment


def test_no_entries_added_or_lost():
    assert len(TARIFFS) == 240
