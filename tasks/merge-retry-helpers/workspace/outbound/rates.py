import time

from . import Throttled


def exchange_rate(feed, currency, retries=4, sleep=time.sleep):
    """The current rate, or None while the feed is unavailable."""
    for n in range(retries + 1):
        if n:
            sleep(min(0.5 * 2 ** (n - 1), 3))
        try:
            return feed.quote(currency)
        except (TimeoutError, Throttled):
            pass
    return None
