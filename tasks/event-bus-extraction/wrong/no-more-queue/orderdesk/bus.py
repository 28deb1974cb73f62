from collections import defaultdict, deque


class EventBus:
    def __init__(self):
        self.failures = []
        self._handlers = defaultdict(list)
        self._required = defaultdict(list)
        self._queue = deque()
        self._delivering = False

    def subscribe(self, event_type, handler):
        self._handlers[event_type].append(handler)

    def require(self, event_type, handler):
        """Run a handler as part of publishing: at once, before subscribers, and raising to the publisher."""
        self._required[event_type].append(handler)

    def publish(self, event):
        for handler in self._required[type(event)]:
            handler(event)
        self._deliver(event)

    def _deliver(self, event):
        for handler in list(self._handlers[type(event)]):
            try:
                handler(event)
            except Exception as error:
                self.failures.append((event, error))
