"""Judging an outside agent's calls: in the response, against that request's tools, and then by their results."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import Any

import orjson
from jsonschema import Draft202012Validator, validators
from referencing import Registry

from harness.config import Preset
from harness.endpoints import Call, Reply, Stop
from harness.endpoints.reply import Json
from harness.proxy import ToolResult
from harness.records import Fault, ToolCall
from harness.text import excerpt, parse_json
from harness.tools import Tool, leaked_calls

MAX_CALLS_A_TURN = 200
_WORD = re.compile(r"[\w-]+")
_SEARCHED_CHARS = 600
"""An agent says at the start of a result that the call failed. What follows may be any file's text."""


def judge_turn(reply: Reply, tools: Sequence[Json], preset: Preset | None) -> list[ToolCall]:
    offered = {tool["name"]: tool for tool in tools}
    if reply.calls:
        return [_judge(call, offered, preset) for call in reply.calls[:MAX_CALLS_A_TURN]]
    if reply.stop is Stop.REJECTED:
        return [ToolCall(name="", fault=Fault.REJECTED, detail=excerpt(reply.rejection, 200))]
    if not any(map(_WORD.fullmatch, offered)) or reply.stop is not Stop.END:
        return []
    names = leaked_calls(
        reply.text, {name: _with_plain_names(tool) for name, tool in offered.items() if _WORD.fullmatch(name)}
    )
    return [ToolCall(name=name, fault=Fault.LEAKED) for name in names[:MAX_CALLS_A_TURN]]


def _with_plain_names(tool: Json) -> Tool:
    """Only with the parameters whose names are plain words, since those go into regular expressions."""
    properties = (tool["parameters"] or {}).get("properties")
    words = filter(_WORD.fullmatch, properties if isinstance(properties, dict) else ())
    return Tool(tool["name"], "", {"properties": list(words)})


def _judge(call: Call, offered: dict[str, Json], preset: Preset | None) -> ToolCall:
    name = call.name[:100]
    if call.truncated:
        return ToolCall(name=name, fault=Fault.TRUNCATED)
    if call.name not in offered:
        # With none in the request, the server holds the tools, as after `previous_response_id`.
        return ToolCall(name=name, fault=Fault.UNKNOWN_TOOL) if offered else ToolCall(name=name, judged=False)
    schema = offered[call.name]["parameters"]
    if schema is None:  # only the result of an edit can tell anything about free text
        return ToolCall(name=name, judged=bool(preset and call.name in preset.edit_tools))
    try:
        arguments = parse_json(call.arguments)
    except ValueError as error:
        return ToolCall(name=name, fault=Fault.BAD_JSON, detail=excerpt(str(error), 200))
    try:
        problem = next(_validator(orjson.dumps(schema)).iter_errors(arguments), None)
    except Exception:  # a broken schema can make jsonschema raise anything, and is no fault of the model's
        return ToolCall(name=name, judged=False)
    return (
        ToolCall(name=name, fault=Fault.SCHEMA, detail=excerpt(problem.message, 200))
        if problem
        else ToolCall(name=name)
    )


@lru_cache(512)
def _validator(schema: bytes) -> Any:
    """The schema comes from the sandbox, so no `$ref` is fetched and no regular expression of its is run."""
    parsed = orjson.loads(schema)
    if b'"patternProperties"' in schema:
        raise ValueError("it has patterns for names")
    draft = validators.validator_for(parsed, default=Draft202012Validator)
    return validators.extend(draft, {"pattern": lambda *_: None})(parsed, registry=Registry())  # type: ignore[no-untyped-call]


def judge_result(call: ToolCall, result: ToolResult, preset: Preset | None) -> None:
    """Marks a valid call whose edit missed or whose path is not there."""
    if not preset or call.fault or call.name not in preset.edit_tools or result.is_error is False:
        return
    start = result.text[:_SEARCHED_CHARS]
    for fault, pattern in ((Fault.BAD_PATH, preset.bad_path), (Fault.EDIT_MISS, preset.edit_miss)):
        if pattern and re.search(pattern, start):
            call.fault, call.detail = fault, excerpt(start, 200)
            return
