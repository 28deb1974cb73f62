"""Reading what an agent asks of the model, on any of the three APIs. Its request may have any shape."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import takewhile
from typing import Any

from harness.endpoints.protocols.parser import label
from harness.endpoints.reply import Json
from harness.text import well_formed

_CALL_ITEMS = ("function_call", "custom_tool_call", "reasoning")
_TOOL_ITEMS = ("additional_tools", "tool_search_output")
# mini-swe-agent puts this in the place of a faulty turn, so after a faulty first turn it joins the opening words.
_COMPLAINTS = ("Tool call error:", "Your previous response reached the output token limit")


@dataclass(frozen=True)
class ToolResult:
    call_id: str
    text: str
    is_error: bool | None
    """Only Messages has a flag."""


@dataclass(frozen=True)
class AgentRequest:
    body: Json
    is_for_title: bool = False
    """By the agent's own word."""

    @cached_property
    def history(self) -> list[Json]:
        history = self.body.get("messages") or self.body.get("input")
        return [{"role": "user", "content": history}] if isinstance(history, str) else tables_in(history)

    @cached_property
    def conversation(self) -> int:
        """The same for each request of one conversation, as they all open with the same words."""
        opening = "\n".join(_said_by("user", list(takewhile(_is_not_by_model, self.history))))
        for complaint in _COMPLAINTS:
            opening = opening.partition(complaint)[0]
        return hash(opening.rstrip())

    @property
    def model_items(self) -> int:
        """It stays the same if the agent has left the model's last turn out."""
        return sum(not _is_not_by_model(item) for item in self.history)

    @property
    def system(self) -> str:
        parts = [_text(self.body.get("system") or self.body.get("instructions"))]
        opening = list(takewhile(_is_not_by_model, self.history))
        return "\n\n".join(filter(None, [*parts, *_said_by("system", opening), *_said_by("developer", opening)]))

    @property
    def new_user_texts(self) -> list[str]:
        return _said_by("user", self._news)

    @property
    def new_results(self) -> Iterator[ToolResult]:
        for item in self._news:
            if item.get("role") == "tool":
                yield ToolResult(str(item.get("tool_call_id")), _text(item.get("content")), None)
            elif "call_id" in item:
                yield ToolResult(str(item["call_id"]), _text(item.get("output")), None)
            for block in tables_in(item.get("content")):
                if block.get("type") == "tool_result":
                    is_error = block.get("is_error") is True
                    yield ToolResult(str(block.get("tool_use_id")), _text(block.get("content")), is_error)

    @property
    def _news(self) -> list[Json]:
        """What follows the model's last turn."""
        return list(takewhile(_is_not_by_model, reversed(self.history)))[::-1]

    @cached_property
    def wire_tools(self) -> list[Json]:
        """As they were sent, but out of their namespaces. Codex sends some as items of its input."""
        pending = tables_in(self.body.get("tools"))
        pending += [
            tool for item in self.history if item.get("type") in _TOOL_ITEMS for tool in tables_in(item.get("tools"))
        ]
        tools = []
        for tool in pending:
            if tool.get("type") == "namespace":
                pending += tables_in(tool.get("tools"))
            else:
                tools.append(tool)
        return tools

    @cached_property
    def tools(self) -> list[Json]:
        """Each with a name, a description, and parameters, which are None for a tool that takes free text."""
        tools = []
        for wire in self.wire_tools:
            tool = _table(wire.get("function")) or _table(wire.get("custom")) or wire
            parameters = _table(tool.get("parameters")) or _table(tool.get("input_schema")) or None
            name = label(tool.get("name")) or label(wire.get("type")) or ""
            tools.append({"name": name, "description": label(tool.get("description")) or "", "parameters": parameters})
        return tools

    def forget_history(self) -> None:
        """Keeps the conversation and the tools."""
        _ = self.conversation, self.tools
        self.history.clear()
        self.wire_tools.clear()
        self.body.clear()

    @property
    def tier(self) -> str | None:
        return label(self.body.get("speed") or self.body.get("service_tier"))

    @property
    def effort(self) -> str | None:
        """pi sets it in an item of the history, which overrides the request's own field."""
        for place in (*reversed(self.history), self.body):
            nested = _table(place.get("reasoning")) | _table(place.get("output_config"))
            if effort := label(place.get("reasoning_effort") or nested.get("effort")):
                return effort
        return None


def tables_in(value: Any) -> list[Json]:
    return [item for item in value if isinstance(item, dict)] if isinstance(value, list) else []


def _table(value: Any) -> Json:
    return value if isinstance(value, dict) else {}


def _is_not_by_model(item: Json) -> bool:
    return item.get("role") != "assistant" and item.get("type") not in _CALL_ITEMS


def _said_by(role: str, items: list[Json]) -> list[str]:
    return [text for item in items if item.get("role") == role and (text := _text(item.get("content")))]


def _text(content: Any) -> str:
    if isinstance(content, str):
        return well_formed(content)
    return "\n".join(filter(None, (label(part.get("text")) for part in tables_in(content))))
