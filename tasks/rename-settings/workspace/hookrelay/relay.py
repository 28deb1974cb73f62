from .client import Client


def relay(settings, transport, events):
    """Send events in batches and return those that could not be delivered."""
    client = Client(settings, transport)
    size = settings["batch"]
    failed = []
    for start in range(0, len(events), size):
        batch = events[start : start + size]
        if not client.deliver(batch):
            failed.extend(batch)
    return failed


def probe(settings, transport):
    """A quick health check: one attempt, two seconds at most."""
    quick = {**settings, "retries": 0, "timeout": min(settings["timeout"], 2.0)}
    return Client(quick, transport).ping()


def describe(settings):
    """The start-up log line. Monitoring parses it."""
    return "url={url} timeout={timeout:g} retries={retries} batch={batch}".format(**settings)
