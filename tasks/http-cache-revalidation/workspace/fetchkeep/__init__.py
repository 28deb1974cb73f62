from .client import Client
from .clock import FakeClock
from .headers import Headers
from .messages import Request, Response

__all__ = ["Client", "FakeClock", "Headers", "Request", "Response"]
