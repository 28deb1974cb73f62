"""A configuration's endpoint, and one episode's conversation with it, with retries."""

import asyncio
from collections.abc import Awaitable, Callable, Coroutine, Iterable, Mapping
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import partial
from typing import Any

import tenacity

from harness.config import EndpointConfig
from harness.endpoints.cloud.transport import CloudRequest, CloudTransport
from harness.endpoints.errors import EndpointError
from harness.endpoints.protocols.anthropic import MessagesConversation
from harness.endpoints.protocols.conversation import Conversation
from harness.endpoints.protocols.openai_chat import ChatConversation
from harness.endpoints.protocols.openai_responses import ResponsesConversation
from harness.endpoints.protocols.parser import Parser
from harness.endpoints.rate_limit import RateLimiter
from harness.endpoints.recording import Attempt, Recorder
from harness.endpoints.reply import Json, Reply, Stop
from harness.endpoints.timing.loop_monitor import LoopMonitor
from harness.endpoints.timing.receive import StampedStream, receive
from harness.endpoints.transport.http import HttpTransport
from harness.endpoints.transport.upstream import Upstream
from harness.endpoints.transport.websocket import SocketTransport
from harness.records import FailedAttempt, Request, Usage

CONVERSATIONS: dict[str, type[Conversation]] = {
    "anthropic": MessagesConversation,
    "openai-responses": ResponsesConversation,
    "openai-chat": ChatConversation,
}
_CHARS_A_TOKEN = 3  # fewer than in most text, so that a guess errs towards the budget
_BACKOFF = tenacity.wait_exponential(multiplier=0.5, max=30) + tenacity.wait_random(0, 0.25)


class Endpoint:
    def __init__(self, config: EndpointConfig, secrets: Mapping[str, str], monitor: LoopMonitor) -> None:
        """`secrets` has the values of the configuration's environment variables."""
        self.config, self.monitor = config, monitor
        self.recorder = Recorder(config, secrets, monitor)
        self.prices = self.recorder.prices
        self.rate_limiter = RateLimiter(config)
        self.http = HttpTransport(config, secrets)
        self.cloud = CloudTransport(self.http, config, secrets, self.recorder.masker) if config.cloud else None
        self.upstream = Upstream(config, secrets)
        self.has_answered = False
        self.has_connected = False
        self.is_known_to_reason = config.reasoning_effort not in (None, "none")
        """So a long silence before an answer may be work."""

    async def warm_up(self) -> None:
        _ = self.prices.is_known  # loads the price table, if it is needed
        if self.cloud:
            await self.cloud.warm_up(self.session([], "").conversation.body())

    def session(self, tools: Iterable[Json], system: str, headers: Mapping[str, str] | None = None) -> "Session":
        return Session(self, CONVERSATIONS[self.config.api](self.config, tools, system), headers or {})

    def is_permanent(self, error: EndpointError) -> bool:
        """Whether no later request would do better."""
        return error.fatal or (error.fatal_at_first and not self.has_answered)

    async def close(self) -> None:
        await self.http.close()
        await self.upstream.close()
        if self.cloud:
            self.cloud.close()


@dataclass(frozen=True)
class Outgoing:
    """One request, with the means to send it and to read its answer."""

    body: Json
    parser: Parser
    exchange: Callable[[StampedStream], Coroutine[Any, Any, None]]
    is_framed: bool = False
    sign: Callable[[], Awaitable[None]] | None = None
    """Awaited after any pacing, since a signature expires, and before the clock starts."""

    def guess_usage(self) -> Usage:
        usage = self.parser.counts()
        usage.input_tokens = usage.input_tokens or len(str(self.body)) // _CHARS_A_TOKEN
        usage.output_tokens = max(usage.output_tokens or 0, self.parser.timeline.chars // _CHARS_A_TOKEN)
        return usage


class Sender:
    """Sends requests, for our own loop or for the proxy. Each is paced, permitted, timed and accounted for."""

    def __init__(self, endpoint: Endpoint) -> None:
        self.failed_attempts: list[FailedAttempt] = []
        self.before_request: Callable[[], Awaitable[None]] | None = None
        """Awaited just before each request, retries included. It raises if the request may not be sent."""
        self.on_request: Callable[[Request], None] = lambda request: None
        """Called as each request ends, whether or not it gave a turn."""
        self._endpoint = endpoint

    async def send(self, outgoing: Outgoing, seconds_left: float) -> Reply:
        """Once. Raises EndpointError if that gives no turn."""
        endpoint = self._endpoint
        sent_at = await endpoint.rate_limiter.wait()
        if outgoing.sign:
            await outgoing.sign()
        if self.before_request:
            await self.before_request()
        stream = StampedStream(endpoint.monitor.one_at_a_time, framed=outgoing.is_framed)
        attempt = Attempt(datetime.now(UTC), stream, outgoing.parser)
        try:
            await self._receive(outgoing, stream, seconds_left)
            reply = endpoint.recorder.reply(attempt)
        except EndpointError as error:
            error.message = endpoint.recorder.safe_message(error)
            self.failed_attempts.append(endpoint.recorder.failure(attempt, error))
            if attempt.parser.timeline.chars or error.kind == "stalled":
                self.failed_attempts[-1].guessed_usage = outgoing.guess_usage()
            self.on_request(self.failed_attempts[-1])
            if error.kind == "rate_limit":
                endpoint.rate_limiter.refused(sent_at, error.retry_after)
            raise
        except asyncio.CancelledError:
            self.on_request(Request(started_at=attempt.started_at, guessed_usage=outgoing.guess_usage()))
            raise
        finally:
            endpoint.has_connected |= stream.connected
        endpoint.has_answered = True
        endpoint.is_known_to_reason |= bool(reply.turn.reasoning_tokens)
        endpoint.rate_limiter.served()
        is_counted = None not in (reply.turn.input_tokens, reply.turn.output_tokens)
        if not is_counted or reply.stop in (Stop.DEADLINE, Stop.RUNAWAY):
            reply.turn.guessed_usage = outgoing.guess_usage()
        self.on_request(reply.turn)
        return reply

    async def _receive(self, outgoing: Outgoing, stream: StampedStream, seconds_left: float) -> None:
        endpoint, parser, config = self._endpoint, outgoing.parser, self._endpoint.config
        parser.expects_reasoning = endpoint.is_known_to_reason
        if not outgoing.body.get("stream"):  # nothing comes until the whole turn is done
            config = config.model_copy(update={"stall_seconds": config.max_turn_seconds})
        await receive(outgoing.exchange(stream), stream, parser, config, seconds_left)
        if parser.stop is Stop.DEADLINE and not (parser.timeline.chars or parser.is_thinking or endpoint.has_answered):
            raise EndpointError("stalled", f"no answer in the episode's {seconds_left:.3g} seconds", retry=False)


class Session(Sender):
    def __init__(self, endpoint: Endpoint, conversation: Conversation, headers: Mapping[str, str]) -> None:
        super().__init__(endpoint)
        self.conversation, self._headers = conversation, headers
        over_socket = endpoint.config.transport == "websocket"
        self._socket = SocketTransport(endpoint.http, endpoint.config) if over_socket else None

    async def complete(self, seconds_left: float) -> Reply:
        """The model's next turn, added to the conversation. Raises EndpointError once retries are used up."""
        retrying = tenacity.AsyncRetrying(
            retry=tenacity.retry_if_exception(lambda error: isinstance(error, EndpointError) and error.retry),
            wait=lambda state: _error(state).retry_after or _BACKOFF(state),
            stop=self._should_give_up,
            before_sleep=self._note_pause,
            reraise=True,
        )
        reply: Reply = await retrying(self._attempt, seconds_left)
        verbatim = self.conversation.add_reply(reply)
        if self._socket and verbatim and reply.stop is Stop.END and reply.id:
            self._socket.remember(reply.id, len(self.conversation.history))
        return reply

    def restart(self, history: list[Json]) -> None:
        """Go back to an earlier history, on the same connection."""
        self.conversation.history = list(history)
        if self._socket:
            self._socket.forget()

    def _should_give_up(self, state: tenacity.RetryCallState) -> bool:
        config, error = self._endpoint.config, _error(state)
        # An address that has never answered is probably wrong, and the user should hear so promptly.
        retries = (
            config.max_retries
            if self._endpoint.has_connected or error.kind != "connection"
            else min(config.max_retries, 1)
        )
        if state.idle_for + state.upcoming_sleep > config.max_retry_wait_seconds:
            error.message += f" (the next try was due in {state.upcoming_sleep:.0f} s, past `max_retry_wait_seconds`)"
            return True
        return state.attempt_number > retries

    def _note_pause(self, state: tenacity.RetryCallState) -> None:
        self.failed_attempts[-1].seconds += state.upcoming_sleep

    async def _attempt(self, seconds_left: float) -> Reply:
        try:
            return await self.send(self._outgoing(), seconds_left)
        except EndpointError:
            await self.close()
            raise

    def _outgoing(self) -> Outgoing:
        body, parser = self.conversation.body(), self.conversation.parser()
        if self._endpoint.cloud:
            request = CloudRequest(self._endpoint.cloud, body, self._headers)
            return Outgoing(body, parser, request.exchange, sign=request.sign)
        exchange = partial((self._socket or self._endpoint.http).exchange, body, self._headers)
        return Outgoing(body, parser, exchange, bool(self._socket))

    async def close(self) -> None:
        if self._socket:
            await self._socket.close()


def _error(state: tenacity.RetryCallState) -> EndpointError:
    error = state.outcome.exception() if state.outcome else None
    assert isinstance(error, EndpointError)
    return error
