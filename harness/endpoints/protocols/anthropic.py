"""Anthropic Messages."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from harness.endpoints.protocols.conversation import NO_OUTPUT, Conversation, safe_name, strict_schema
from harness.endpoints.protocols.parser import CallBuffer, Parser, as_object, join, nonzero, tokens
from harness.endpoints.reply import Call, Json, Reply, Stop
from harness.records import Usage

DEFAULT_OUTPUT_TOKENS = 32_000  # this API demands a limit, and thinking counts towards it
_THINKING_BLOCKS = ("thinking", "redacted_thinking")
_SERVER_CALLS = ("server_tool_use", "mcp_tool_use")  # the server runs these itself
_DELTA_BLOCKS = {
    "compaction_delta": "compaction",
    "input_json_delta": "tool_use",
    "text_delta": "text",
    "thinking_delta": "thinking",
    "signature_delta": "thinking",
}


@dataclass
class _Block:
    start: Json
    text: list[str] = field(default_factory=list)
    signature: str = ""
    call: CallBuffer = field(default_factory=CallBuffer)


class MessagesParser(Parser):
    pings_while_thinking = True

    def __init__(self, output_limit: int | None) -> None:
        super().__init__(output_limit)
        self._blocks: list[_Block] = []
        self._open: dict[tuple[Any, str], _Block] = {}
        """By index and type, since blocks may overlap."""

    def on_event(self, event: Json) -> None:
        kind = event.get("type")
        if kind == "content_block_delta":
            self._on_delta(event.get("index"), event["delta"])
        elif kind == "content_block_start":
            self._on_start(event.get("index"), event["content_block"])
        elif kind == "content_block_stop":
            self.set_thinking(False)
        elif kind == "message_start":
            self._on_message(event["message"])
            self.usage.pop("output_tokens", None)  # a placeholder: the count comes at the end
        elif kind == "message_delta":
            self._on_message({**(event.get("delta") or {}), "usage": event.get("usage")})
        elif kind == "message_stop":
            self.close()

    def on_whole(self, body: Json) -> None:
        for index, block in enumerate(body["content"]):
            self._on_start(index, block)
        self._on_message(body)
        self.end(Stop.END, closed=True)

    def _on_message(self, message: Json) -> None:
        self.add_usage(message.get("usage"))
        reason = message.get("stop_reason")
        self.note(model=message.get("model"), request_id=message.get("id"), stop_reason=reason)
        self.note(served_tier=self.usage.get("speed"))
        if reason:
            self.end_for(reason)

    def _on_start(self, index: Any, start: Json) -> _Block:
        kind = start["type"]
        block = _Block(start, signature=start.get("signature") or "")
        self._open[index, "tool_use" if kind in _SERVER_CALLS else kind] = block
        self._blocks.append(block)
        self.set_thinking(kind in _THINKING_BLOCKS)
        if kind == "tool_use":
            block.call.id = start.get("id", "")
            self.add_name(block.call, start.get("name"))
            self.set_arguments(block.call, start.get("input"), opening=True)
        elif kind in ("text", "thinking"):
            self.add_text(block.text, start.get(kind), visible=kind == "text")
        return block

    def _on_delta(self, index: Any, delta: Json) -> None:
        if not (kind := _DELTA_BLOCKS.get(delta["type"])):
            return
        block = self._open.get((index, kind)) or self._on_start(index, {"type": kind})
        if kind == "tool_use":
            self.add_arguments(block.call, delta.get("partial_json"))
        elif kind == "compaction":
            block.start = {**block.start, **delta, "type": kind}
        else:
            self.add_text(block.text, delta.get(kind), visible=kind == "text")
            block.signature += delta.get("signature") or ""

    def counts(self) -> Usage:
        fresh, read, written = (
            tokens(self.usage, f"{kind}input_tokens") for kind in ("", "cache_read_", "cache_creation_")
        )
        return Usage(
            input_tokens=None if fresh is None else (fresh + (read or 0) + (written or 0)) or None,
            cached_tokens=read,
            cache_write_tokens=written,
            output_tokens=tokens(self.usage, "output_tokens"),
            reasoning_tokens=tokens(self.usage.get("output_tokens_details"), "thinking_tokens"),
            other_usage=nonzero(
                cache_write_1h_tokens=tokens(self.usage.get("cache_creation"), "ephemeral_1h_input_tokens"),
                web_searches=tokens(self.usage.get("server_tool_use"), "web_search_requests"),
            ),
            regional=self.usage.get("inference_geo") == "us",
        )

    def assemble(self, reply: Reply) -> None:
        for block in self._blocks:
            kind, text = block.start["type"], join(block.text)
            if kind == "tool_use":
                reply.parts.append(self.call(block.call))
            elif kind in _SERVER_CALLS and block.call.fragments:
                reply.parts.append({**block.start, "input": as_object(join(block.call.fragments)) or {}})
            elif kind == "text":
                reply.text += text
                if text.strip():
                    reply.parts.append({"type": "text", "text": text})
            elif kind == "thinking":
                reply.reasoning += text
                self.timeline.hid_reasoning |= not text
                if block.signature or reply.stop is Stop.END:  # one that was cut has no signature, and is refused
                    reply.parts.append({**block.start, "thinking": text, "signature": block.signature})
            else:
                self.timeline.hid_reasoning |= kind == "redacted_thinking"
                reply.parts.append(block.start)


class MessagesConversation(Conversation):
    parser_class = MessagesParser

    def start(self, tools: list[Json], system: str) -> Json:
        config = self.config
        return {
            "system": system,
            "tools": [self._tool(tool) for tool in tools],
            "max_tokens": config.max_output_tokens or DEFAULT_OUTPUT_TOKENS,
            "speed": "fast" if config.tier == "fast" else None,  # some models refuse even "standard"
            "output_config": {"effort": config.reasoning_effort} if config.reasoning_effort else None,
            "cache_control": {"type": "ephemeral"} if config.prompt_caching and not config.cloud else None,
        }

    def body(self) -> Json:
        """Bedrock and Vertex have refused `cache_control` on the request. On its last block, it does the same."""
        body, config = super().body(), self.config
        if not (config.cloud and config.prompt_caching and self.history and self.history[-1]["role"] == "user"):
            return body
        content = self.history[-1]["content"]
        *blocks, last = [{"type": "text", "text": content}] if isinstance(content, str) else content
        marked = {"role": "user", "content": [*blocks, {**last, "cache_control": {"type": "ephemeral"}}]}
        return {**body, "messages": [*self.history[:-1], marked]}

    def _tool(self, tool: Json) -> Json:
        # Without eager streaming the server holds back a call's input and repairs it, which no other API does.
        wire = {"name": tool["name"], "description": tool["description"], "eager_input_streaming": True}
        if self.config.strict_tools:
            return {**wire, "input_schema": strict_schema(tool["parameters"], all_required=False), "strict": True}
        return {**wire, "input_schema": tool["parameters"]}

    def replay(self, reply: Reply) -> list[Json]:
        blocks: list[Json] = []
        for part in reply.parts:
            if isinstance(part, Call):
                blocks.append(
                    {
                        "type": "tool_use",
                        "id": part.id,
                        "name": safe_name(part),
                        "input": as_object(part.arguments) or {},
                    }
                )
            elif self.config.replay_reasoning or part["type"] == "text":
                blocks.append(part)
        if reply.stop is Stop.PAUSED:  # it must go back as it is
            return [{"role": "assistant", "content": blocks}] if blocks else []
        if not any(block["type"] in ("text", "tool_use") for block in blocks):
            blocks.append({"type": "text", "text": reply.text.strip() or NO_OUTPUT})
        return [{"role": "assistant", "content": blocks}]

    def add_results(self, results: Sequence[tuple[Call, str, bool]]) -> None:
        blocks = [
            {"type": "tool_result", "tool_use_id": call.id, "content": text, "is_error": failed}
            for call, text, failed in results
        ]
        self.history.append({"role": "user", "content": blocks})
