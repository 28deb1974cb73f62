from datetime import date

import pytest

from quotas import MemoryStore, QuotaCounter, QuotaExceeded


def test_the_allowance_runs_out():
    counter, day = QuotaCounter(MemoryStore()), date(2024, 3, 4)
    assert counter.consume("a1", "free", day, 5) == 0
    with pytest.raises(QuotaExceeded):
        counter.consume("a1", "free", day)
