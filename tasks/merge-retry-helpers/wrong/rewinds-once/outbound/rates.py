import time

from . import Throttled
from .retry import retry


def exchange_rate(feed, currency, retries=4, sleep=time.sleep):
    """The current rate, or None while the feed is unavailable."""
    delays = [min(0.5 * 2**n, 3) for n in range(retries)]
    unavailable = (TimeoutError, Throttled)
    try:
        return retry(lambda: feed.quote(currency), delays=delays, retry_on=unavailable, sleep=sleep)
    except unavailable:
        return None
