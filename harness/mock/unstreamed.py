"""A step as each API answers a request that is not streamed."""

import json
from collections.abc import Callable

from harness.mock import encoders
from harness.mock.encoders import Answer, Json


def chat(answer: Answer) -> Json:
    *_, (_, ending), (_, last) = encoders.chat(answer)
    message: Json = {"role": "assistant", "content": answer.step.text or None}
    if answer.step.calls:
        message["tool_calls"] = [
            {"id": call_id, "type": "function", "function": {"name": name, "arguments": arguments}}
            for _, call_id, name, arguments in answer.calls()
        ]
    choice = {"index": 0, "message": message, "finish_reason": ending["choices"][0]["finish_reason"]}
    return {**last, "object": "chat.completion", "choices": [choice]}


def responses(answer: Answer) -> Json:
    *_, (_, last) = encoders.responses(answer)
    return dict(last["response"])


def messages(answer: Answer) -> Json:
    (_, start), *_, (_, ending), _ = encoders.messages(answer)
    content: list[Json] = [{"type": "text", "text": answer.step.text}] if answer.step.text else []
    content += [
        {"type": "tool_use", "id": call_id, "name": name, "input": _input(arguments)}
        for _, call_id, name, arguments in answer.calls()
    ]
    usage = start["message"]["usage"] | ending["usage"]
    return {**start["message"], **ending["delta"], "content": content, "usage": usage}


def _input(arguments: str) -> Json:
    """This form cannot hold broken arguments."""
    try:
        parsed = json.loads(arguments)
    except ValueError:
        return {}
    return parsed if isinstance(parsed, dict) else {}


UNSTREAMED_ENCODERS: dict[str, Callable[[Answer], Json]] = {
    "chat/completions": chat,
    "responses": responses,
    "messages": messages,
}
