"""Receiving one turn. The path that bytes take only stamps them; parsing and limits come now and then, in slices."""

import asyncio
import time
from collections import deque
from collections.abc import AsyncIterator, Coroutine, Iterable, Mapping
from typing import Any, Protocol

from harness.config import EndpointConfig
from harness.endpoints.errors import EndpointError, ModelStopped
from harness.endpoints.protocols.parser import Parser
from harness.endpoints.reply import Stop
from harness.endpoints.transport.sse import EventFramer

MAX_STREAM_BYTES = 64 * 2**20
MAX_OUTPUT_CHARS = 1_000_000
_LOOK_SECONDS = 0.25
_SLICE_SECONDS = 0.0005
# How long to wait for a server that keeps the connection open: after its last event, and after a finish reason.
_CLOSE_SECONDS = 0.25
_USAGE_SECONDS = 5


class Framer(Protocol):
    def feed(self, chunk: bytes) -> Iterable[tuple[bytes, bytes]]: ...

    def flush(self) -> Iterable[tuple[bytes, bytes]]: ...


class StampedStream:
    """Where a transport puts what it receives."""

    def __init__(self, parsing: asyncio.Lock, *, framed: bool = False) -> None:
        self._parsing = parsing
        self.started_at = time.perf_counter()
        """A user waits from here, through any handshake."""
        self.sent_at = self.started_at
        """The TTFT runs from here."""
        self.connected = False
        self.headers: Mapping[str, str] = {}
        self.chunks: deque[tuple[float, bytes]] = deque()
        self.size = 0
        self.framer: Framer | None = None if framed else EventFramer()
        self._last_at = self.sent_at

    async def when_written(self, request: bytes) -> AsyncIterator[bytes]:
        """The request's body, which aiohttp asks for once the connection is open, just before it goes out."""
        self.sent_at = time.perf_counter()
        yield request

    def put(self, data: bytes) -> bool:
        """Whether there is room for more."""
        self.chunks.append((time.perf_counter(), data))
        self.size += len(data)
        return self.size <= MAX_STREAM_BYTES

    @property
    def parsed_until(self) -> float:
        """Time spent on a backlog is the harness's, and must not be taken for the server's silence."""
        return self._last_at if self.chunks or self.size > MAX_STREAM_BYTES else time.perf_counter()

    @property
    def quiet_seconds(self) -> float:
        """Since any bytes came, pings included."""
        return self.parsed_until - self._last_at

    async def drain(self, parser: Parser, *, final: bool) -> None:
        async with self._parsing:
            await self._drain(parser, final)

    async def _drain(self, parser: Parser, final: bool) -> None:
        pause_at = time.perf_counter() + _SLICE_SECONDS
        # Only what is there now, or a flood would keep the limits from being looked at.
        for _ in range(len(self.chunks)):
            self._last_at, chunk = self.chunks.popleft()
            for name, data in self.framer.feed(chunk) if self.framer else [(b"", chunk)]:
                parser.feed(name, data, self._last_at)
            if parser.timeline.chars > MAX_OUTPUT_CHARS and not final:
                return
            if time.perf_counter() > pause_at:
                await asyncio.sleep(0)
                pause_at = time.perf_counter() + _SLICE_SECONDS
        if final and self.framer:
            for name, data in self.framer.flush():
                parser.feed(name, data, self._last_at)


async def receive(
    exchange: Coroutine[Any, Any, None],
    received: StampedStream,
    parser: Parser,
    config: EndpointConfig,
    seconds_left: float,
) -> None:
    """Run the exchange until the parser has a stop, the stream ends or a limit is reached."""
    reading = asyncio.create_task(exchange)
    try:
        while True:
            until_deadline = received.started_at + seconds_left - time.perf_counter()
            await asyncio.wait([reading], timeout=max(min(_LOOK_SECONDS, until_deadline), 0.005))
            ended = reading.done()
            whole = ended and not reading.exception() and received.size <= MAX_STREAM_BYTES
            await received.drain(parser, final=whole)
            if whole:
                return
            if ended and not parser.stop:  # a connection that drops after the end has cost nothing
                reading.result()
            if _should_cut(received, parser, config, seconds_left) or ended:
                return
    except ModelStopped as stopped:
        parser.model_stopped(stopped, time.perf_counter())
    finally:
        reading.cancel()
        await asyncio.gather(reading, return_exceptions=True)


def _should_cut(received: StampedStream, parser: Parser, config: EndpointConfig, seconds_left: float) -> bool:
    now, timeline = time.perf_counter(), parser.timeline
    elapsed = now - received.started_at
    too_much = (
        received.size > MAX_STREAM_BYTES or timeline.chars > MAX_OUTPUT_CHARS or elapsed > config.max_turn_seconds
    )
    if parser.stop:
        return too_much or received.parsed_until - timeline.ended_at > (
            _CLOSE_SECONDS if parser.closed else _USAGE_SECONDS
        )
    silence = received.parsed_until - max((received.started_at, parser.thought_until, *timeline.first_and_last))
    is_alive = received.quiet_seconds <= min(config.stall_seconds, elapsed / 2) and received.size <= MAX_STREAM_BYTES
    if parser.is_thinking and is_alive:  # the only time that pings are progress
        stalled = False
    elif parser.may_be_thinking and not parser.pings_while_thinking and silence > config.stall_seconds:
        # This may be reasoning or a dead server. It gets the time that reasoning would, but never the model's blame.
        stalled = too_much or elapsed >= seconds_left
    else:
        has_worked = timeline.chars > 0 or parser.thought_until > 0
        generating = has_worked and silence < (received.parsed_until - received.started_at) / 2
        stalled = silence > config.stall_seconds or (too_much and not generating)
    if stalled:
        raise EndpointError("stalled", f"the stream gave no content for {silence:.3g} seconds")
    if too_much or elapsed >= seconds_left:
        timeline.now = now
        parser.end(Stop.RUNAWAY if too_much else Stop.DEADLINE, closed=True)
    return parser.closed
