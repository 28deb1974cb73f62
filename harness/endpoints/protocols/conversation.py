"""What the three APIs' histories share. A history is only ever appended to, as caches and signatures demand."""

import copy
import re
from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from typing import Any, ClassVar

from harness.config import EndpointConfig
from harness.endpoints.protocols.parser import Parser, as_object
from harness.endpoints.reply import Call, Json, Reply

NO_OUTPUT = "(no output)"  # every API refuses an empty assistant message


class Conversation(ABC):
    history_key: ClassVar[str] = "messages"
    parser_class: ClassVar[type[Parser]]

    def __init__(self, config: EndpointConfig, tools: Iterable[Json], system: str) -> None:
        """Each tool has a name, a description and parameters."""
        self.config = config
        self.history: list[Json] = []
        self._ids: set[str] = set()
        options = {"model": config.model, "stream": True, **self.start(list(tools), system)}
        self.options = customised({key: value for key, value in options.items() if value not in (None, [])}, config)

    @abstractmethod
    def start(self, tools: list[Json], system: str) -> Json:
        """Begin the history, and return the rest of a request. A field that is None is left out."""

    @abstractmethod
    def replay(self, reply: Reply) -> list[Json]: ...

    @abstractmethod
    def add_results(self, results: Sequence[tuple[Call, str, bool]]) -> None:
        """Each call, with the answer and whether that is an error."""

    def add_user(self, text: str) -> None:
        self.history.append({"role": "user", "content": text})

    def add_reply(self, reply: Reply) -> bool:
        """Whether it went into the history exactly as the server sent it."""
        for call in reply.calls:
            if not call.id or call.id in self._ids:
                reply.turn.deviations = sorted({*reply.turn.deviations, "bad_call_id"})
                call.id = next(id for n in range(len(self._ids) + 1) if (id := f"call{n:05}") not in self._ids)
            self._ids.add(call.id)
        self.history += (replayed := self.replay(reply))
        return replayed == [part.wire if isinstance(part, Call) else part for part in reply.parts]

    def body(self) -> Json:
        return {**self.options, self.history_key: self.history}

    def parser(self) -> Parser:
        return self.parser_class(output_limit(self.options))


def output_limit(body: Json) -> int | None:
    limits = (body.get(key) for key in ("max_tokens", "max_completion_tokens", "max_output_tokens"))
    return next((limit for limit in limits if isinstance(limit, int) and limit > 0), None)


def customised(body: Json, config: EndpointConfig) -> Json:
    """With `extra_body`, and without `omit`."""
    body = _merged(body, config.extra_body)
    for path in config.omit:
        _omit(body, path.split("."))
    return body


def safe_name(call: Call) -> str:
    """A name that the API will take back."""
    return re.sub(r"[^A-Za-z0-9_-]", "_", call.name)[:64] or "unnamed"


def safe_arguments(call: Call) -> str:
    """Servers refuse every later request once a history holds arguments that do not parse."""
    return call.arguments if as_object(call.arguments) is not None else "{}"


def strict_schema(schema: Json, *, all_required: bool) -> Json:
    """Strict modes take no numeric bounds, and OpenAI's spells an optional field as a required one that may be null."""
    strict = copy.deepcopy(schema)
    for name, field in strict["properties"].items():
        field.pop("minimum", None)
        field.pop("exclusiveMinimum", None)
        if all_required and name not in schema["required"]:
            field["type"] = [field["type"], "null"]
            strict["required"].append(name)
    return strict


def _merged(base: Json, extra: Json) -> Json:
    merged = dict(base)
    for key, value in extra.items():
        both_tables = isinstance(value, dict) and isinstance(base.get(key), dict)
        merged[key] = _merged(base[key], value) if both_tables else copy.deepcopy(value)
    return merged


def _omit(node: Any, path: list[str]) -> None:
    if isinstance(node, list):
        for item in node:
            _omit(item, path)
    elif isinstance(node, dict) and path[0] in node:
        if len(path) == 1:
            del node[path[0]]
        else:
            node[path[0]] = copy.deepcopy(node[path[0]])  # the tools' schemas are shared
            _omit(node[path[0]], path[1:])
