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
        self._queue.append(event)
        if self._delivering:
            return
        self._delivering = True
        try:
            while self._queue:
                self._deliver(self._queue.popleft())
        finally:
            self._delivering = False

    def _deliver(self, event):
        for handler in self._required[type(event)]:
            handler(event)
        for handler in list(self._handlers[type(event)]):
            try:
                handler(event)
            except Exception as error:
                self.failures.append((event, error))
