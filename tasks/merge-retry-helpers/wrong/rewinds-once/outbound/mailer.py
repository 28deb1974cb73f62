import time

from . import DeliveryFailed
from .retry import retry


def send(relay, message, sleep=time.sleep):
    """Hand a message to the relay and return its queue id."""
    try:
        return retry(lambda: relay.submit(message), delays=(5, 10), retry_on=ConnectionError, sleep=sleep)
    except ConnectionError as error:
        raise DeliveryFailed(f"gave up on {message['to']}") from error
