"""Opening a conversation with an endpoint, with the agent's system prompt and tools."""

from collections.abc import Mapping

from harness.agent import prompts
from harness.config import EndpointConfig
from harness.endpoints import Endpoint, Session
from harness.tools import Tool, load_tools


def tools_of(config: EndpointConfig, *more: str) -> dict[str, Tool]:
    return load_tools("apply_patch", *more) if config.apply_patch else load_tools(*more)


def open_session(endpoint: Endpoint, headers: Mapping[str, str] | None = None, *more_tools: str) -> Session:
    tools = [
        {"name": tool.name, "description": tool.description, "parameters": tool.parameters}
        for tool in tools_of(endpoint.config, *more_tools).values()
    ]
    return endpoint.session(tools, endpoint.config.system_prompt or prompts.SYSTEM, headers)
