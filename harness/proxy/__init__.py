"""The recording proxy: an outside agent's only way out of the sandbox."""

from harness.proxy.agent_request import AgentRequest, ToolResult
from harness.proxy.relay import Relay
from harness.proxy.server import Observer, Proxy

__all__ = ["AgentRequest", "Observer", "Proxy", "Relay", "ToolResult"]
