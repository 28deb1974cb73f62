"""What the three APIs' stream parsers share: decoding events, noting when content came, and assembling calls."""

import json
from abc import ABC, abstractmethod
from dataclasses import dataclass, field
from typing import Any, ClassVar

import orjson

from harness.endpoints.errors import EndpointError, ModelStopped, classify
from harness.endpoints.protocols.stop_reasons import stop_for
from harness.endpoints.reply import Call, Json, Reply, Stop
from harness.endpoints.timing.timeline import Timeline
from harness.records import Turn, Usage
from harness.text import parse_json, well_formed

# What code that walks an event raises when the event has some other shape.
_MISSHAPEN = (TypeError, AttributeError, LookupError, ValueError, RecursionError)
_LIMIT_SLACK = 2


def as_object(text: str) -> Json | None:
    try:
        value = parse_json(text)
    except ValueError:
        return None
    return value if isinstance(value, dict) else None


def tokens(table: Any, key: str) -> int | None:
    value = table.get(key) if isinstance(table, dict) else None
    return int(value) if type(value) in (int, float) and value is not None and 0 <= value < 10**10 else None


def nonzero(**counts: int | None) -> dict[str, int] | None:
    return {name: count for name, count in counts.items() if count} or None


def _dollars(table: Any, key: str) -> float | None:
    value = table.get(key) if isinstance(table, dict) else None
    return value if type(value) in (int, float) and value is not None and 0 <= value < 1e6 else None


def long_cache_writes(input_details: Any) -> int | None:
    """On OpenAI's two APIs."""
    lifetimes = input_details.get("cache_write_tokens_details") if isinstance(input_details, dict) else None
    return tokens(lifetimes, "ttl_12h_tokens")


def label(value: Any) -> str | None:
    return well_formed(value) if value and isinstance(value, str) else None


def join(fragments: list[str]) -> str:
    return well_formed("".join(fragments))


@dataclass
class CallBuffer:
    id: str = ""
    name: str = ""
    fragments: list[str] = field(default_factory=list)
    whole: str = ""
    """The arguments as one piece, where the server also gives them so."""
    opening: str = ""
    """The arguments that the call was announced with. Any that follow replace them."""
    wire: Json = field(default_factory=dict)


class Parser(ABC):
    """Takes events through `feed`. `finish` then gives a Reply. The only error that it raises is EndpointError."""

    pings_while_thinking: ClassVar[bool] = False
    """Whether the API keeps a stream alive, so that one with no bytes at all is dead."""

    def __init__(self, output_limit: int | None) -> None:
        self.output_limit = output_limit
        self.timeline = Timeline()
        self.stop: Stop | None = None
        """Set by the first sign that the turn is over; usage may follow."""
        self.closed = False
        """Nothing more will follow."""
        self.usage: Json = {}
        self.facts: dict[str, str] = {}
        """Fields of the Turn that the stream names."""
        self.deviations: set[str] = set()
        self.expects_reasoning = False
        self.thought_until = 0.0
        """When the latest stretch of thinking ended."""
        self._thinking = False
        self._broke_off: str | None = None
        self._stopped: ModelStopped | None = None
        self._call_is_last = False

    @abstractmethod
    def on_event(self, event: Json) -> None: ...

    @abstractmethod
    def on_whole(self, body: Json) -> None:
        """The server ignored `stream` and sent one JSON document."""

    @abstractmethod
    def counts(self) -> Usage: ...

    def billed_usd(self) -> float | None:
        """The cost as OpenRouter states it, on any of the APIs.

        With the user's own key for the host, `cost` is only OpenRouter's fee, and the host bills the rest. Other
        requests may have an upstream cost too, which `cost` already covers.
        """
        cost = _dollars(self.usage, "cost")
        upstream = _dollars(self.usage.get("cost_details"), "upstream_inference_cost")
        if not self.usage.get("is_byok", bool(upstream) and upstream != cost):
            return cost
        return None if upstream is None else upstream + (cost or 0)

    @abstractmethod
    def assemble(self, reply: Reply) -> None:
        """Fill in the text, reasoning and parts."""

    @property
    def is_thinking(self) -> bool:
        """The stream says that the model is reasoning now, though it may show none of that."""
        return self._thinking

    @property
    def may_be_thinking(self) -> bool:
        """Silence now could be reasoning, whether or not the stream says so. OpenAI's Chat never does."""
        return self.is_thinking or (self.expects_reasoning and not self.timeline.has_visible)

    def set_thinking(self, thinking: bool) -> None:
        if self._thinking:
            self.thought_until = self.timeline.now
        self._thinking = thinking

    def feed(self, name: bytes, data: bytes, at: float) -> None:
        if self.closed:
            return
        self.timeline.now = at
        try:
            try:
                event = orjson.loads(data)
            except ValueError:
                event = None
            if type(event) is not dict and (event := self._decode_unusual(name, data.strip())) is None:
                return
            if name == b"error" or isinstance(event, list) or event.get("error") or event.get("type") == "error":
                raise classify(event)
            if name == b"body":
                self.deviate("not_streamed")
                self.on_whole(event)
                return
            if name and "type" not in event:
                event["type"] = name.decode()
            self.on_event(event)
        except ModelStopped as stopped:
            self.model_stopped(stopped, at)
        except _MISSHAPEN:
            raise EndpointError("malformed", f"an event makes no sense: {data.decode(errors='replace')}") from None

    def _decode_unusual(self, name: bytes, data: bytes) -> Any:
        if data == b"[DONE]":
            self.close()
        if data in (b"", b"[DONE]"):
            return None
        if data.startswith((b"{", b"[")):
            try:  # more lenient: a delta may hold half of a surrogate pair
                return json.loads(data.decode(errors="replace"), strict=False)
            except ValueError:
                if self.stop:
                    return None
                if b"\n" not in data or name == b"body":
                    raise
            self.deviate("no_blank_lines")
            for line in data.split(b"\n"):
                self.feed(b"", line, self.timeline.now)
            return None
        if name == b"error":
            raise classify(data.decode(errors="replace"))
        if name == b"body":
            raise EndpointError(
                "not_a_stream", f"the answer is no stream: {data.decode(errors='replace')}", retry=False
            )
        self.deviate("stray_data")
        return None

    def deviate(self, deviation: str) -> None:
        """Note a way in which the server departs from its API. It never counts against the model."""
        self.deviations.add(deviation)

    def note(self, **facts: Any) -> None:
        self.facts.update({key: text for key, value in facts.items() if (text := label(value))})

    def add_usage(self, usage: Any) -> None:
        """Counts may be running totals, so the last value of each wins."""
        if isinstance(usage, dict):
            self.usage.update({key: value for key, value in usage.items() if value is not None})
            self.timeline.ended_at = self.timeline.now

    def add_text(self, fragments: list[str], text: Any, *, visible: bool = True) -> None:
        if text:
            if not isinstance(text, str):
                raise TypeError
            fragments.append(text)
            self.timeline.add(len(text), visible)
            self._call_is_last &= text.isspace()

    def add_name(self, call: CallBuffer, name: Any) -> None:
        if name and name != call.name:
            if call.name:
                self.deviate("split_name")
            call.name += name
            self.timeline.add(len(name), True)
            self._call_is_last = True

    def add_arguments(self, call: CallBuffer, fragment: Any) -> None:
        if text := fragment if type(fragment) is str else self._arguments_text(fragment):
            call.fragments.append(text)
            self.timeline.add(len(text), True)
            self._call_is_last = True

    def set_arguments(self, call: CallBuffer, whole: Any, *, opening: bool = False) -> None:
        """An empty value never overwrites a full one."""
        if (text := self._arguments_text(whole)) not in ("", "{}"):
            if not (call.fragments or call.whole or call.opening):
                self.timeline.add(len(text), True)
            if opening:
                call.opening = text
            else:
                call.whole = text

    def _arguments_text(self, value: Any) -> str:
        if value is None or isinstance(value, str):
            return value or ""
        return json.dumps(value, ensure_ascii=False) if value != {} else ""

    def end(self, stop: Stop, *, closed: bool = False) -> None:
        if self.stop in (None, Stop.END):  # of two finish reasons, the one that tells of trouble counts
            self.stop = stop
        self.closed |= closed
        self.timeline.ended_at = self.timeline.now

    def end_for(self, reason: str, *, closed: bool = False) -> None:
        """End for a reason that the server gave. Trouble is not raised yet, since the usage may still follow."""
        stop = stop_for(reason)
        if stop is None:
            self._broke_off = reason
        elif stop is Stop.REJECTED:
            self._stopped = ModelStopped(stop, f"the server ended the turn with `{reason}`")
        self.end(stop or Stop.END, closed=closed)

    def close(self) -> None:
        """The stream's last event has come."""
        if self.stop is None:
            self.deviate("no_stop_reason")
        self.end(self.stop or Stop.END, closed=True)

    def model_stopped(self, stopped: ModelStopped, at: float) -> None:
        self._stopped, self.timeline.now = stopped, at
        self.stop = None
        self.end(stopped.stop, closed=True)

    def call(self, buffer: CallBuffer) -> Call:
        return Call(
            well_formed(str(buffer.id or "")), well_formed(buffer.name), self._arguments(buffer), wire=buffer.wire
        )

    def _arguments(self, buffer: CallBuffer) -> str:
        # Join first and look for snapshots only if that fails: guessing in mid-stream would corrupt honest calls.
        joined = join(buffer.fragments).strip()
        if buffer.whole and (as_object(buffer.whole) or not as_object(joined)):
            return well_formed(buffer.whole)
        if joined in ("", "null", "{}"):
            return well_formed(buffer.opening) or "{}"
        if as_object(joined) is not None or len(buffer.fragments) < 2:
            return joined
        *earlier, last = (fragment.strip() for fragment in buffer.fragments)
        before, half = join(buffer.fragments[:-1]).strip(), joined[: len(joined) // 2]
        if (value := as_object(last)) and (
            value == as_object(before) or (earlier[-1] and last.startswith(earlier[-1]))
        ):
            self.deviate("repeated_arguments")
            return last
        for candidate in (half if joined == half * 2 else "", joined.removeprefix("{}"), joined.removesuffix("{}")):
            if as_object(candidate) is not None:
                self.deviate("repeated_arguments")
                return candidate
        return joined

    def finish(self, sent_at: float, connecting_seconds: float = 0) -> Reply:
        if self.stop is None:
            raise EndpointError("dropped", "the stream ended before the turn did")
        if self._broke_off and self.stop is Stop.END:
            raise EndpointError("server", f"the server ended the turn with `{self._broke_off}`, which is no normal end")
        reply = Reply(Turn(seconds=0), self.stop)
        try:
            self.assemble(reply)
            orjson.dumps([reply.parts])  # these go back to the server, so they must be JSON that can be sent
            usage = self.counts()
        except _MISSHAPEN as error:
            raise EndpointError("malformed", f"the stream's events do not add up to a turn ({error!r})") from None
        if self._stopped:
            reply.rejection = well_formed(self._stopped.message)
            reply.text += well_formed(self._stopped.generation)
        reply.calls = [part for part in reply.parts if isinstance(part, Call)]
        if reply.stop is Stop.PAUSED and reply.calls:  # their results are what lets the turn go on
            reply.stop = Stop.END
        if not usage.output_tokens and self.timeline.chars:
            self.deviate("no_usage")
            usage.output_tokens = None
        self._mark_truncation(reply, usage)
        if reply.stop is Stop.END and not reply.calls and self.facts.get("stop_reason") in ("tool_calls", "tool_use"):
            raise EndpointError("malformed", "the server announced a tool call and sent none")
        cut = self._stopped is not None or reply.stop in (Stop.RUNAWAY, Stop.DEADLINE)
        figures = self.timeline.figures(sent_at, connecting_seconds, usage, cut)
        reply.turn = Turn(**vars(usage), **figures, **self.facts, deviations=sorted(self.deviations))
        return reply

    def _mark_truncation(self, reply: Reply, usage: Usage) -> None:
        last = reply.calls[-1] if reply.calls else None
        # Well past the limit, the server has ignored it. Some leave reasoning out of what they limit.
        output, limit = usage.output_tokens or 0, self.output_limit
        counts = (output, output - (usage.reasoning_tokens or 0))
        at_limit = limit is not None and any(limit <= count <= limit + _LIMIT_SLACK for count in counts)
        if reply.stop is Stop.END and at_limit and not (last and as_object(last.arguments)):
            self.deviate("unlabelled_truncation")
            reply.stop = Stop.LENGTH
        # Even where its arguments parse: some servers close the brackets of a call that was cut.
        if last and reply.stop is Stop.LENGTH and (self._call_is_last or not as_object(last.arguments)):
            last.truncated = True
