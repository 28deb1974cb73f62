import pytest

from tallystore import DAY, HOUR, Stats, Store, TooLate


def test_days_outlive_the_finer_tiers():
    store = Store()
    store.import_lines("web.ms 10 4\nweb.ms 4000 6\n")
    store.maintain(9 * DAY)
    assert store.query("web.*", 0, DAY, DAY) == {0: Stats(2, 10, 4, 6)}
    assert store.sizes() == {"raw": 0, "minutes": 0, "hours": 0, "days": 1}


def test_too_late():
    store = Store()
    store.maintain(7 * HOUR)
    with pytest.raises(TooLate):
        store.write("web.ms", HOUR - 1, 1)
