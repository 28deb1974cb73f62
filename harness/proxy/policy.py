"""What may pass. The agent's commands can reach the proxy too, so it must lead to one model and nothing else."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

from harness.config import EndpointConfig
from harness.proxy.agent_request import AgentRequest
from harness.text import excerpt

# Tools that the agent carries out itself. Any other runs at the provider, where there is a network.
_AGENTS_OWN_TOOL = re.compile(
    r"function|custom|tool_search\w*|local_shell|apply_patch|(bash|text_editor|memory|computer)_\d{8}"
)
# Other models, the provider's network, and work that goes on after the request has been paid for.
_FORBIDDEN_FIELDS = ("models", "fallbacks", "mcp_servers", "web_search_options", "plugins", "container", "background")
_FETCHED_FIELDS = ("url", "image_url", "file_url")
_NOT_SCANNED = ("tools", "input", "arguments")  # a tool may have a parameter called `url`
_OWN_HEADERS = re.compile(
    r"host|connection|keep-alive|upgrade|te|trailer|expect|transfer-encoding|content-(length|encoding)|accept-encoding"
    r"|(proxy-)?authorization|(x-)?api-key|(set-)?cookie|openai-(organization|project)|location"
    r"|forwarded|x-(forwarded|original|rewrite|http-method|portkey|breakeven)[\w-]*"
)


def objection(request: AgentRequest, config: EndpointConfig) -> str | None:
    """Why the request may not be sent."""
    if (model := request.body.get("model")) != config.model:
        return f"it asks for the model `{excerpt(str(model), 80)}`, and this configuration's is `{config.model}`"
    for field in _FORBIDDEN_FIELDS:
        if request.body.get(field):
            return f"it sets `{field}`"
    for tool in request.wire_tools:
        if not _AGENTS_OWN_TOOL.fullmatch(kind := str(tool.get("type") or "custom")):
            return f"it asks for `{excerpt(kind, 80)}`, a tool that the provider runs"
    if any(not address.startswith("data:") for address in _addresses([request.history, request.body.get("system")])):
        return "it asks the provider to fetch a URL"
    return None


def missing_settings(request: AgentRequest, config: EndpointConfig) -> dict[str, Any]:
    """The fields for those of the configuration's settings that its agent has no way to send."""
    cannot_send = config.preset.cannot_send if config.preset else []
    fields: dict[str, Any] = {}
    if "tier" in cannot_send:
        fields["speed" if config.api == "anthropic" else "service_tier"] = config.tier_on_the_wire
    if "max_output_tokens" in cannot_send:
        fields["max_output_tokens"] = config.max_output_tokens
    return {name: value for name, value in fields.items() if value and not request.body.get(name)}


def _addresses(content: Any) -> Iterator[str]:
    pending = [content]
    while pending:
        node = pending.pop()
        if type(node) is list:
            pending += node
        elif type(node) is dict:
            for key, value in node.items():
                if type(value) is str:
                    if key in _FETCHED_FIELDS:
                        yield value
                elif key not in _NOT_SCANNED:
                    pending.append(value)


def passed_on(headers: Mapping[str, str]) -> dict[str, str]:
    """In either direction: all but those about one connection, about credentials or about where a request goes."""
    return {name.lower(): value for name, value in headers.items() if not _OWN_HEADERS.fullmatch(name.lower())}
