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
        limit = daily_limit(plan)

        def take(used):
            if used + amount > limit:
                raise QuotaExceeded(max(0, limit - used))
            return used + amount

        return limit - self._update(_key(account, day), take)

    def refund(self, account, day, amount=1):
        """Give back `amount`. Usage never goes below zero."""
        _check(amount)
        self._update(_key(account, day), lambda used: max(0, used - amount))

    def _update(self, key, change):
        """Store change(usage), starting again whenever another process writes first."""
        while True:
            old = self._store.get(key)
            new = change(old or 0)
            if old is None:
                self._store.put(key, new)
                return new
            if self._store.replace(key, old, new):
                return new


def _key(account, day):
    return f"exports:{account}:{day.isoformat()}"


def _check(amount):
    if amount < 1:
        raise ValueError("amount must be positive")
