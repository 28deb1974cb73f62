"""OpenAI Responses."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from harness.endpoints.errors import classify
from harness.endpoints.protocols.conversation import NO_OUTPUT, Conversation, safe_arguments, safe_name, strict_schema
from harness.endpoints.protocols.parser import CallBuffer, Parser, join, long_cache_writes, nonzero, tokens
from harness.endpoints.reply import Call, Json, Reply, Stop
from harness.records import Usage

_TEXT_DELTAS = {
    "response.output_text.delta": "message",
    "response.refusal.delta": "message",
    "response.reasoning_text.delta": "reasoning",
    "response.reasoning_summary_text.delta": "reasoning",
}


@dataclass
class _Item:
    kind: str
    id: Any
    index: Any
    text: list[str] = field(default_factory=list)
    call: CallBuffer = field(default_factory=CallBuffer)
    done: Json | None = None


class ResponsesParser(Parser):
    def __init__(self, output_limit: int | None) -> None:
        super().__init__(output_limit)
        self._items: list[_Item] = []
        self._raw_reasoning = False
        self._refused = False

    def on_event(self, event: Json) -> None:
        kind = event.get("type")
        if kind == "response.function_call_arguments.delta":
            self.add_arguments(self._item("function_call", event).call, event.get("delta"))
        elif kind == "response.custom_tool_call_input.delta":
            self.add_arguments(self._item("custom_tool_call", event).call, event.get("delta"))
        elif kind in _TEXT_DELTAS:
            self._raw_reasoning |= kind == "response.reasoning_text.delta"
            self._refused |= kind == "response.refusal.delta"
            item = self._item(_TEXT_DELTAS[kind], event)
            self.add_text(item.text, event.get("delta"), visible=item.kind == "message")
        elif kind == "response.function_call_arguments.done":
            self.set_arguments(self._item("function_call", event).call, event.get("arguments"))
        elif kind == "response.output_item.added":
            wire = event["item"]
            self._items.append(_Item(wire["type"], wire.get("id"), event.get("output_index")))
            self._on_item(self._items[-1], wire, done=False)
            self.set_thinking(wire["type"] == "reasoning")
        elif kind == "response.output_item.done":
            wire = event["item"]
            self._on_item(self._item(wire["type"], {**event, "item_id": wire.get("id")}, closing=wire), wire, done=True)
            self.set_thinking(False)
        elif kind in ("response.completed", "response.incomplete", "response.failed", "response.done"):
            self._on_end(event.get("response") or {}, kind.removeprefix("response."))

    def on_whole(self, body: Json) -> None:
        self._on_end(body, body["status"])

    def _item(self, kind: str, event: Json, closing: Json | None = None) -> _Item:
        """By id, else by index, else the latest open one. Not all servers send both, or keep an id steady."""
        item_id, index = event.get("item_id"), event.get("output_index")
        if index is None:
            self.deviate("no_output_index")
        known = [item for item in reversed(self._items) if item.kind == kind]
        call_id = closing.get("call_id") if closing else None
        open_items = [item for item in known if not item.done]
        matches = (
            [item for item in known if item_id and item.id == item_id and index in (None, item.index)]
            or [
                item for item in open_items if (item_id and item.id == item_id) or (call_id and item.call.id == call_id)
            ]
            or [item for item in open_items if index is not None and item.index == index]
            or [item for item in open_items if index is None or item.index is None]
        )
        if not matches:
            self._items.append(_Item(kind, item_id, index))
        return matches[0] if matches else self._items[-1]

    def _on_item(self, item: _Item, wire: Json, *, done: bool) -> None:
        if done:
            item.done = wire
        if item.kind in ("function_call", "custom_tool_call"):
            item.call.id = item.call.id or wire.get("call_id", "")
            self.add_name(item.call, None if item.call.name else wire.get("name"))
            self.set_arguments(item.call, wire.get("arguments") or wire.get("input"), opening=not done)
        elif item.kind == "message" and done and not item.text:
            for part in wire.get("content") or ():
                self._refused |= part.get("type") == "refusal"
                self.add_text(item.text, part.get("text") or part.get("refusal"))

    def _on_end(self, response: Json, status: str) -> None:
        if status in ("completed", "done"):
            status = response.get("status") or status
        reason = (response.get("incomplete_details") or {}).get("reason")
        # The tier in earlier events only echoes the request.
        self.note(model=response.get("model"), request_id=response.get("id"), served_tier=response.get("service_tier"))
        self.note(stop_reason=reason or status)
        self.add_usage(response.get("usage"))
        if status in ("failed", "cancelled") or response.get("error"):
            error = response.get("error") or f"the response {status}"
            raise classify({"error": error, "error_type": response.get("error_type")})
        streamed = {
            kind: [item for item in self._items if item.kind == kind] for kind in {item.kind for item in self._items}
        }
        for wire in response.get("output") or ():
            if same_kind := streamed.get(wire["type"]):
                item = same_kind.pop(0)
            else:
                self._items.append(item := _Item(wire["type"], wire.get("id"), None))
            if not item.done:
                self._on_item(item, wire, done=True)
        self.end_for(reason or status, closed=True)

    def counts(self) -> Usage:
        inputs = self.usage.get("input_tokens_details")
        return Usage(
            input_tokens=tokens(self.usage, "input_tokens") or None,
            cached_tokens=tokens(inputs, "cached_tokens"),
            cache_write_tokens=tokens(inputs, "cache_write_tokens"),
            output_tokens=tokens(self.usage, "output_tokens"),
            reasoning_tokens=tokens(self.usage.get("output_tokens_details"), "reasoning_tokens"),
            other_usage=nonzero(cache_write_12h_tokens=long_cache_writes(inputs)),
        )

    def assemble(self, reply: Reply) -> None:
        for item in self._items:
            if item.kind == "function_call":
                item.call.wire = item.done or {}
                reply.parts.append(self.call(item.call))
            elif item.kind == "custom_tool_call":  # free text, which only an outside agent asks for
                call, item.call.wire = item.call, item.done or {}
                reply.parts.append(
                    replace(self.call(call), arguments=join([call.whole] if call.whole else call.fragments))
                )
            elif item.kind == "message":
                text = join(item.text)
                reply.text += text
                if text:
                    whole = item.done and item.done.get("content")
                    reply.parts.append(item.done if item.done and whole else {"role": "assistant", "content": text})
            else:
                reply.reasoning += join(item.text)
                if item.done:
                    reply.parts.append(item.done)
        # Ollama sends the reasoning itself as a "summary", and counts no reasoning tokens.
        reasoned = any(item.kind == "reasoning" for item in self._items)
        self.timeline.hid_reasoning = reasoned and not self._raw_reasoning and self.counts().reasoning_tokens != 0
        if self._refused and reply.stop is Stop.END:
            reply.stop = Stop.REFUSAL


class ResponsesConversation(Conversation):
    history_key = "input"
    parser_class = ResponsesParser

    def start(self, tools: list[Json], system: str) -> Json:
        config = self.config
        # Not `instructions`, which OpenAI places after the input and never caches.
        self.history.append({"role": "developer" if config.takes_openai_fields else "system", "content": system})
        if config.strict_tools:
            tools = [{**tool, "parameters": strict_schema(tool["parameters"], all_required=True)} for tool in tools]
        return {
            # Without `strict`, the server would choose, and valid-call rates could not be compared.
            "tools": [{"type": "function", **tool, "strict": config.strict_tools} for tool in tools],
            "store": False,
            "max_output_tokens": config.max_output_tokens,
            "service_tier": config.service_tier,
            "reasoning": {"effort": config.reasoning_effort} if config.reasoning_effort else None,
            "prompt_cache_options": None if config.prompt_caching else {"mode": "explicit"},
        }

    def replay(self, reply: Reply) -> list[Json]:
        items = []
        for part in reply.parts:
            if isinstance(part, Call):
                own = {"call_id": part.id, "name": safe_name(part), "arguments": safe_arguments(part)}
                # An item's id ties it to the reasoning before it, so one cannot go back without the other.
                items.append({**(part.wire if self.config.replay_reasoning else {}), "type": "function_call", **own})
            elif self.config.replay_reasoning:
                items.append(part)
        while items and items[-1].get("type") == "reasoning":  # refused without the item that it led to
            items.pop()
        if (reply.text and not any(item.get("role") for item in items)) or not items:
            items.insert(0, {"role": "assistant", "content": reply.text or NO_OUTPUT})
        return items

    def add_results(self, results: Sequence[tuple[Call, str, bool]]) -> None:
        self.history += [
            {"type": "function_call_output", "call_id": call.id, "output": text} for call, text, _ in results
        ]
