"""A step as each API streams it. Every event that carries content is exactly one token."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

from harness.mock.step import Step

CHARS_A_TOKEN = 4

Json = dict[str, Any]
Events = Iterator[tuple[bool, Json]]
"""`(is_token, event)` pairs."""


@dataclass(frozen=True)
class Answer:
    step: Step
    id: str
    model: str
    input_tokens: int
    tier: str | None

    @property
    def output_tokens(self) -> int:
        return len(pieces(self.step.text)) + sum(1 + len(pieces(arguments)) for _, arguments in self.step.calls)

    def calls(self) -> Iterator[tuple[int, str, str, str]]:
        for number, (name, arguments) in enumerate(self.step.calls):
            yield number, f"call_{self.id}_{number}", name, arguments


def pieces(text: str) -> list[str]:
    return [text[start : start + CHARS_A_TOKEN] for start in range(0, len(text), CHARS_A_TOKEN)]


def chat(answer: Answer) -> Events:
    head = {"id": f"chatcmpl-{answer.id}", "object": "chat.completion.chunk", "created": 0, "model": answer.model}
    head["service_tier"] = answer.tier or "default"

    def chunk(delta: Json, finish: str | None = None) -> Json:
        return {**head, "choices": [{"index": 0, "delta": delta, "finish_reason": finish}]}

    yield False, chunk({"role": "assistant", "content": ""})
    for piece in pieces(answer.step.text):
        yield True, chunk({"content": piece})
    for index, call_id, name, arguments in answer.calls():
        opening = {"index": index, "id": call_id, "type": "function", "function": {"name": name, "arguments": ""}}
        yield True, chunk({"tool_calls": [opening]})
        for piece in pieces(arguments):
            yield True, chunk({"tool_calls": [{"index": index, "function": {"arguments": piece}}]})
    reason = "length" if answer.step.ending == "length" else "tool_calls" if answer.step.calls else "stop"
    yield False, chunk({}, reason)
    usage = {"prompt_tokens": answer.input_tokens, "completion_tokens": answer.output_tokens}
    yield False, {**head, "choices": [], "usage": {**usage, "total_tokens": sum(usage.values())}}


def responses(answer: Answer) -> Events:
    for number, (is_token, event) in enumerate(_response_events(answer)):
        event["sequence_number"] = number
        yield is_token, event


def _response_events(answer: Answer) -> Events:
    head: Json = {"id": f"resp_{answer.id}", "object": "response", "created_at": 0, "model": answer.model, "tools": []}
    head |= {"service_tier": answer.tier or "default", "parallel_tool_calls": True, "tool_choice": "auto"}
    status = "incomplete" if answer.step.ending == "length" else "completed"
    output: list[Json] = []
    yield False, {"type": "response.created", "response": {**head, "status": "in_progress", "output": []}}
    if text := answer.step.text:
        item: Json = {
            "type": "message",
            "id": f"msg_{answer.id}",
            "role": "assistant",
            "status": "in_progress",
            "content": [],
        }
        where = {"item_id": item["id"], "output_index": 0, "content_index": 0}
        part = {"type": "output_text", "text": text, "annotations": []}
        yield False, {"type": "response.output_item.added", "output_index": 0, "item": item}
        yield False, {"type": "response.content_part.added", **where, "part": {**part, "text": ""}}
        for piece in pieces(text):
            yield True, {"type": "response.output_text.delta", **where, "delta": piece, "logprobs": []}
        yield False, {"type": "response.output_text.done", **where, "text": text, "logprobs": []}
        yield False, {"type": "response.content_part.done", **where, "part": part}
        output.append({**item, "status": "completed", "content": [part]})
        yield False, {"type": "response.output_item.done", "output_index": 0, "item": output[-1]}
    for _, call_id, name, arguments in answer.calls():
        item = {"type": "function_call", "id": f"fc_{call_id}", "call_id": call_id, "name": name, "arguments": ""}
        where = {"item_id": item["id"], "output_index": len(output)}
        yield True, {"type": "response.output_item.added", "output_index": len(output), "item": item}
        for piece in pieces(arguments):
            yield True, {"type": "response.function_call_arguments.delta", **where, "delta": piece}
        yield False, {"type": "response.function_call_arguments.done", **where, "name": name, "arguments": arguments}
        output.append({**item, "arguments": arguments, "status": status})
        yield False, {"type": "response.output_item.done", "output_index": len(output) - 1, "item": output[-1]}
    usage = {
        "input_tokens": answer.input_tokens,
        "input_tokens_details": {"cached_tokens": 0},
        "output_tokens": answer.output_tokens,
        "output_tokens_details": {"reasoning_tokens": 0},
        "total_tokens": answer.input_tokens + answer.output_tokens,
    }
    details = {"reason": "max_output_tokens"} if status == "incomplete" else None
    response = {**head, "status": status, "incomplete_details": details, "output": output, "usage": usage}
    yield False, {"type": f"response.{status}", "response": response}


def messages(answer: Answer) -> Events:
    usage = {"input_tokens": answer.input_tokens, "output_tokens": 1, "speed": answer.tier or "standard"}
    message = {"id": f"msg_{answer.id}", "type": "message", "role": "assistant", "model": answer.model}
    yield False, {"type": "message_start", "message": {**message, "content": [], "stop_reason": None, "usage": usage}}
    if answer.step.text:
        yield False, {"type": "content_block_start", "index": 0, "content_block": {"type": "text", "text": ""}}
        for piece in pieces(answer.step.text):
            yield True, {"type": "content_block_delta", "index": 0, "delta": {"type": "text_delta", "text": piece}}
        yield False, {"type": "content_block_stop", "index": 0}
    for number, call_id, name, arguments in answer.calls():
        index = number + 1 if answer.step.text else number
        block = {"type": "tool_use", "id": call_id, "name": name, "input": {}}
        yield True, {"type": "content_block_start", "index": index, "content_block": block}
        for piece in pieces(arguments):
            delta = {"type": "input_json_delta", "partial_json": piece}
            yield True, {"type": "content_block_delta", "index": index, "delta": delta}
        yield False, {"type": "content_block_stop", "index": index}
    reasons = {"length": "max_tokens", "rejected": "schema_enforcement_failed"}
    reason = reasons.get(answer.step.ending, "tool_use" if answer.step.calls else "end_turn")
    output = {"output_tokens": answer.output_tokens}
    yield False, {"type": "message_delta", "delta": {"stop_reason": reason}, "usage": output}
    yield False, {"type": "message_stop"}


ENCODERS: dict[str, Callable[[Answer], Events]] = {
    "chat/completions": chat,
    "responses": responses,
    "messages": messages,
}
