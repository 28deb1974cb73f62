import json


def _wire(value):
    return json.loads(json.dumps(value))


class Link:
    """A connection to a hub in this process. Like the HTTP link, it carries only JSON."""

    def __init__(self, hub):
        self._hub = hub

    def pull(self, cursor):
        return _wire(self._hub.pull(cursor))

    def push(self, operations):
        return _wire(self._hub.push(_wire(operations)))
