import threading


class MemoryStore:
    """A local stand-in for the shared key-value service, with the same four operations. Each one is atomic."""

    def __init__(self):
        self._values = {}
        self._lock = threading.Lock()

    def get(self, key):
        """Return the value, or None if the key has never been written."""
        with self._lock:
            return self._values.get(key)

    def put(self, key, value):
        with self._lock:
            self._values[key] = value

    def create(self, key, value):
        """Write the value if the key does not exist. Return whether it was written."""
        with self._lock:
            if key in self._values:
                return False
            self._values[key] = value
            return True

    def replace(self, key, expected, value):
        """Write the value if the key exists and holds `expected`. Return whether it was written."""
        with self._lock:
            if key not in self._values or self._values[key] != expected:
                return False
            self._values[key] = value
            return True
