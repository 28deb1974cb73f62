from .plans import daily_limit


class QuotaExceeded(Exception):
    def __init__(self, remaining):
        super().__init__(f"only {remaining} left today")
        self.remaining = remaining


class QuotaCounter:
    """Usage per account and day. Each API process has its own counter."""

    def __init__(self, store):
        self._store = store

    def used(self, account, day):
        return self._store.get(_key(account, day)) or 0

    def remaining(self, account, plan, day):
        return max(0, daily_limit(plan) - self.used(account, day))

    def consume(self, account, plan, day, amount=1):
        """Take `amount` from the allowance, all or nothing, and return what that leaves."""
        _check(amount)
        remaining = self.remaining(account, plan, day)
        if amount > remaining:
            raise QuotaExceeded(remaining)
        self._store.put(_key(account, day), self.used(account, day) + amount)
        return remaining - amount

    def refund(self, account, day, amount=1):
        """Give back `amount`. Usage never goes below zero."""
        _check(amount)
        self._store.put(_key(account, day), max(0, self.used(account, day) - amount))


def _key(account, day):
    return f"exports:{account}:{day.isoformat()}"


def _check(amount):
    if amount < 1:
        raise ValueError("amount must be positive")
