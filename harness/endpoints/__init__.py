"""Talking to a model: from a conversation to bytes, and from stamped bytes to a timed turn."""

from harness.endpoints.client import Endpoint, Session
from harness.endpoints.errors import EndpointError
from harness.endpoints.reply import Call, Reply, Stop
from harness.endpoints.timing.loop_monitor import LoopMonitor
from harness.endpoints.transport.http import import_sdk

__all__ = ["Call", "Endpoint", "EndpointError", "LoopMonitor", "Reply", "Session", "Stop", "import_sdk"]
