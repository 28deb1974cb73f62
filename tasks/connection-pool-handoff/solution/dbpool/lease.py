from .errors import ConnectionLost


def spoils_connection(error):
    """An interrupted call leaves the wire protocol in an unknown state, so it is as bad as a lost connection."""
    return error is not None and (isinstance(error, ConnectionLost) or not isinstance(error, Exception))


class Lease:
    """The use of one connection, by one thread."""

    def __init__(self, entry, give_back):
        self.conn = entry.conn
        self._entry = entry
        self._give_back = give_back
        self._released = False

    def release(self, broken=False):
        """Give the connection back. Only the first call has any effect."""
        if not self._released:
            self._released = True
            self._give_back(self._entry, broken)

    def __enter__(self):
        return self.conn

    def __exit__(self, kind, error, traceback):
        self.release(broken=spoils_connection(error))
