from dataclasses import replace

from .client import Client


def relay(settings, transport, events):
    """Send events in batches and return those that could not be delivered."""
    client = Client(settings, transport)
    size = settings.batch_size
    failed = []
    for start in range(0, len(events), size):
        batch = events[start : start + size]
        if not client.deliver(batch):
            failed.extend(batch)
    return failed


def probe(settings, transport):
    """A quick health check: one attempt, two seconds at most."""
    quick = replace(settings, max_retries=0, timeout_seconds=min(settings.timeout_seconds, 2.0))
    return Client(quick, transport).ping()


def describe(settings):
    """The start-up log line. Monitoring parses it."""
    return "url={0.base_url} timeout={0.timeout_seconds:g} retries={0.max_retries} batch={0.batch_size}".format(settings)
