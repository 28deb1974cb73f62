import threading
from datetime import date

import pytest
from quotas import MemoryStore, QuotaCounter, QuotaExceeded, run_export

DAY = date(2024, 3, 4)


class Overlap:
    """One process's view of the store. Another process gets a turn just before the chosen operations."""

    def __init__(self, store, before, rival):
        self.store, self.before, self.rival = store, before, rival
        self.calls = self.turns = 0
        self.usage = []

    def turn(self):
        self.turns += 1
        thread = threading.Thread(target=self.rival, daemon=True)
        thread.start()
        thread.join(5)
        assert not thread.is_alive(), "one process held up another"

    def __getattr__(self, name):
        if name not in ("get", "put", "create", "replace"):
            raise AttributeError(name)

        def operation(*args, **kwargs):
            if self.calls in self.before:
                self.turn()
            self.calls += 1
            assert self.calls < 1000
            result = getattr(self.store, name)(*args, **kwargs)
            self.usage.append(QuotaCounter(self.store).used("a1", DAY))
            return result

        return operation


def attempt(counter, amount):
    try:
        return counter.consume("a1", "free", DAY, amount)
    except QuotaExceeded:
        return None


@pytest.mark.parametrize("point", range(4))
@pytest.mark.parametrize(("start", "amount", "winners"), [(0, 1, 2), (0, 3, 1), (3, 1, 2), (4, 1, 1)])
def test_overlapping_requests(start, amount, winners, point):
    store, results = MemoryStore(), []
    other = QuotaCounter(store)
    if start:
        other.consume("a1", "free", DAY, start)
    view = Overlap(store, [point], lambda: results.append(attempt(other, amount)))
    results.append(attempt(QuotaCounter(view), amount))
    if not view.turns:
        view.turn()
    assert sorted(r for r in results if r is not None) == [5 - start - n * amount for n in range(winners, 0, -1)]
    assert other.used("a1", DAY) == start + winners * amount
    assert max(view.usage) <= 5


@pytest.mark.parametrize("point", range(3))
def test_a_refund_overlapping_a_request(point):
    store = MemoryStore()
    other = QuotaCounter(store)
    other.consume("a1", "free", DAY, 2)
    view = Overlap(store, [point], lambda: attempt(other, 2))
    QuotaCounter(view).refund("a1", DAY)
    assert other.used("a1", DAY) == 1 + 2 * view.turns


def test_a_busy_account_is_not_turned_away():
    store = MemoryStore()
    other = QuotaCounter(store)
    view = Overlap(store, range(16), lambda: other.consume("a1", "team", DAY))
    QuotaCounter(view).consume("a1", "team", DAY)
    assert other.used("a1", DAY) == view.turns + 1


def test_usage_stops_at_zero_and_can_rise_again():
    counter = QuotaCounter(Overlap(MemoryStore(), [], None))
    counter.refund("a1", DAY)
    with pytest.raises(ZeroDivisionError):
        run_export(counter, "a1", "free", DAY, lambda: 1 / 0)
    assert counter.used("a1", DAY) == 0
    assert counter.consume("a1", "free", DAY, 2) == 3


def test_refusal_after_a_downgrade():
    counter = QuotaCounter(MemoryStore())
    counter.consume("a1", "team", DAY, 9)
    with pytest.raises(QuotaExceeded) as caught:
        counter.consume("a1", "free", DAY)
    assert (caught.value.remaining, counter.used("a1", DAY)) == (0, 9)
