from .clock import FakeClock, SystemClock
from .errors import InvalidState, LeaseLost, UnknownJob
from .queue import Queue
from .retry import Backoff
from .worker import Worker

__all__ = ["Backoff", "FakeClock", "InvalidState", "LeaseLost", "Queue", "SystemClock", "UnknownJob", "Worker"]
