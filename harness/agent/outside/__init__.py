"""Agents that are programs of their own. They run in the sandbox, and reach their model through the proxy."""

from harness.agent.outside.agent import OutsideAgent
from harness.agent.outside.installation import Installation, find_agents, with_absolute_paths

__all__ = ["Installation", "OutsideAgent", "find_agents", "with_absolute_paths"]
