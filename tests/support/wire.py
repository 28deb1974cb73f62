"""Streams written out by hand. They share nothing with the mock."""

import json

APIS = ["openai-chat", "openai-responses", "anthropic"]
DONE = b"data: [DONE]\n\n"
FIX = ("edit_file", {"path": "calc.py", "old_text": "a - b", "new_text": "a + b"})
FINISH = ("finish", {"status": "done", "summary": "Fixed."})
GIVE_UP = ("finish", {"status": "gave_up", "summary": "Stuck."})


def sse(event):
    name = f"event: {event['type']}\n" if "type" in event else ""
    return f"{name}data: {json.dumps(event, ensure_ascii=False)}\n\n".encode()


def chunk(finish=None, **delta):
    return sse({"id": "r1", "model": "m", "choices": [{"index": 0, "delta": delta, "finish_reason": finish}]})


def piece(index=None, id=None, name=None, arguments=None, **more):
    """One tool-call delta on Chat. What is None is left out."""
    function = {key: value for key, value in {"name": name, "arguments": arguments}.items() if value is not None}
    call = {key: value for key, value in {"index": index, "id": id, **more}.items() if value is not None}
    return chunk(tool_calls=[{**call, "function": function}])


def usage(prompt=100, completion=20, tier=None, **more):
    counts = {"prompt_tokens": prompt, "completion_tokens": completion, **more}
    return sse({"choices": [], "usage": counts, "service_tier": tier})


def item(stage, index, **fields):
    return sse({"type": f"response.output_item.{stage}", "output_index": index, "item": fields})


def completed(status="completed", **response):
    response = {"id": "r1", "status": status, "usage": {"input_tokens": 100, "output_tokens": 20}, **response}
    return sse({"type": f"response.{status}", "response": response})


def message_start(**counts):
    return sse({"type": "message_start", "message": {"model": "m", "usage": {"input_tokens": 100, **counts}}})


def block(index, **fields):
    return sse({"type": "content_block_start", "index": index, "content_block": fields})


def block_delta(index, **fields):
    return sse({"type": "content_block_delta", "index": index, "delta": fields})


def message_end(reason, output_tokens=20, **counts):
    counts["output_tokens"] = output_tokens
    return sse({"type": "message_delta", "delta": {"stop_reason": reason}, "usage": counts}) + sse(
        {"type": "message_stop"}
    )


def turn(*calls, text="", api="openai-chat", cut=False, tier=None):
    """A well-formed turn. Each call is a name and its arguments, as an object or as raw text."""
    calls = [(name, given if isinstance(given, str) else json.dumps(given)) for name, given in calls]
    return {"openai-chat": _chat, "openai-responses": _responses, "anthropic": _messages}[api](text, calls, cut, tier)


def _halves(text):
    return text[: len(text) // 2], text[len(text) // 2 :]


def _chat(text, calls, cut, tier):
    parts = [chunk(role="assistant", content=""), *(chunk(content=half) for half in _halves(text))]
    for index, (name, arguments) in enumerate(calls):
        parts += [piece(index, f"c{index}", name, ""), *(piece(index, arguments=half) for half in _halves(arguments))]
    return [*parts, chunk("length" if cut else "tool_calls" if calls else "stop"), usage(tier=tier), DONE]


def _responses(text, calls, cut, tier):
    parts = [sse({"type": "response.created", "response": {"id": "r1", "service_tier": "echoed"}})]
    if text:
        message = {"type": "message", "id": "m0", "role": "assistant"}
        parts.append(item("added", 0, **message, content=[]))
        parts += [
            sse({"type": "response.output_text.delta", "item_id": "m0", "output_index": 0, "delta": half})
            for half in _halves(text)
        ]
        parts.append(item("done", 0, **message, content=[{"type": "output_text", "text": text}]))
    for index, (name, arguments) in enumerate(calls, 1):
        call = {"type": "function_call", "id": f"fc{index}", "call_id": f"c{index - 1}", "name": name}
        delta = {"type": "response.function_call_arguments.delta", "item_id": f"fc{index}", "output_index": index}
        parts += [
            item("added", index, **call, arguments=""),
            *(sse({**delta, "delta": half}) for half in _halves(arguments)),
        ]
        parts.append(item("done", index, **call, arguments=arguments))
    details = {"reason": "max_output_tokens"} if cut else None
    return [*parts, completed("incomplete" if cut else "completed", incomplete_details=details, service_tier=tier)]


def _messages(text, calls, cut, tier):
    parts = [message_start(output_tokens=1, speed=tier)]
    if text:
        parts += [
            block(0, type="text", text=""),
            *(block_delta(0, type="text_delta", text=half) for half in _halves(text)),
        ]
    for index, (name, arguments) in enumerate(calls, 1):
        parts.append(block(index, type="tool_use", id=f"c{index - 1}", name=name, input={}))
        parts += [block_delta(index, type="input_json_delta", partial_json=half) for half in _halves(arguments)]
    return [*parts, message_end("max_tokens" if cut else "tool_use" if calls else "end_turn")]
