class EventLog:
    """Diagnostics as records."""

    def __init__(self, source, *, sink):
        self._source = source
        self._sink = sink

    def info(self, event, **fields):
        self._emit("info", event, fields)

    def warning(self, event, **fields):
        self._emit("warning", event, fields)

    def error(self, event, **fields):
        self._emit("error", event, fields)

    def _emit(self, level, event, fields):
        self._sink({"source": self._source, "level": level, "event": event, **fields})


class Journal:
    """Numbered chain-of-custody entries."""

    def __init__(self, book, source):
        self._book = book
        self._source = source

    def write(self, event, parcel_id):
        self._book.append((len(self._book) + 1, self._source, event, parcel_id))
