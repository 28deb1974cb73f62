from datetime import date

import pytest

from freightquote import NoTariff, quote


def test_a_small_parcel():
    assert quote("north", "metro", "economy", 1500, date(2025, 3, 3)) == 582


def test_too_heavy():
    with pytest.raises(NoTariff):
        quote("north", "metro", "economy", 70001, date(2026, 3, 3))
