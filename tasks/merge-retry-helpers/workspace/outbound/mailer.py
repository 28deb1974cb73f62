import time

from . import DeliveryFailed


def send(relay, message, sleep=time.sleep):
    """Hand a message to the relay and return its queue id."""
    for attempt in range(1, 4):
        try:
            return relay.submit(message)
        except ConnectionError as error:
            if attempt == 3:
                raise DeliveryFailed(f"gave up on {message['to']}") from error
            sleep(attempt * 5)
