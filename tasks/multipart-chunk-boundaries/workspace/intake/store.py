class MemoryStore:
    """The interface of the blob store, kept in memory for development."""

    def __init__(self):
        self._blobs = []

    def create(self):
        """Start an empty blob and return its key. Keys count up from 0."""
        self._blobs.append(bytearray())
        return len(self._blobs) - 1

    def append(self, key, data):
        self._blobs[key] += data

    def read(self, key):
        return bytes(self._blobs[key])
