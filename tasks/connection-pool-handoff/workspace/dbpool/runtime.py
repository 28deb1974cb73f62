import threading
import time


class Runtime:
    """The clock and the means of waiting."""

    def now(self):
        return time.monotonic()

    def signal(self):
        """Return an object with the set(), clear(), is_set() and wait(timeout) of threading.Event.

        wait() returns False if the time ran out first. Other threads keep running between that moment and the
        waiting thread's next statement.
        """
        return threading.Event()
