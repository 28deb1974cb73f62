"""Talking to a model: from a conversation to bytes, and from stamped bytes to a timed turn."""

from harness.endpoints.endpoint import Endpoint, Session
from harness.endpoints.failures import EndpointError
from harness.endpoints.lag import LagMonitor
from harness.endpoints.reply import Call, Reply, Stop

__all__ = ["Call", "Endpoint", "EndpointError", "LagMonitor", "Reply", "Session", "Stop"]
