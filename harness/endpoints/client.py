"""A configuration's endpoint, and one episode's conversation with it: attempts, retries and what they cost."""

import time
from collections.abc import Callable, Iterable, Mapping
from datetime import UTC, datetime

import orjson
import tenacity

from harness.config import EndpointConfig
from harness.endpoints.errors import EndpointError
from harness.endpoints.protocols.anthropic import MessagesConversation
from harness.endpoints.protocols.conversation import Conversation
from harness.endpoints.protocols.openai_chat import ChatConversation
from harness.endpoints.protocols.openai_responses import ResponsesConversation
from harness.endpoints.protocols.parser import Parser, as_object
from harness.endpoints.rate_limit import RateLimiter
from harness.endpoints.reply import Call, Json, Reply, Stop
from harness.endpoints.timing.loop_monitor import LoopMonitor
from harness.endpoints.timing.receive import StampedStream, receive
from harness.endpoints.transport.http import HttpTransport
from harness.endpoints.transport.websocket import SocketTransport
from harness.pricing import PriceList
from harness.records import SIMULATED_MODEL, FailedAttempt, Request
from harness.text import excerpt, redact, well_formed

CONVERSATIONS: dict[str, type[Conversation]] = {
    "anthropic": MessagesConversation,
    "openai-responses": ResponsesConversation,
    "openai-chat": ChatConversation,
}
_BACKOFF = tenacity.wait_exponential(multiplier=0.5, max=30) + tenacity.wait_random(0, 0.25)


class Endpoint:
    def __init__(self, config: EndpointConfig, secrets: Mapping[str, str], lag: LoopMonitor) -> None:
        """`secrets` has the values of the configuration's environment variables."""
        self.config, self.lag = config, lag
        self.prices = PriceList(config)
        self.rate_limiter = RateLimiter(config)
        self.http = HttpTransport(config, secrets)
        self.has_answered = False
        self.has_connected = False
        # A header may hold "Bearer KEY", and a server echo KEY alone.
        self._secrets = sorted(
            {part for value in secrets.values() for part in (value, value.split()[-1])}, key=len, reverse=True
        )

    @property
    def has_secrets(self) -> bool:
        return bool(self._secrets)

    async def warm_up(self) -> None:
        _ = self.prices.is_known  # loads the price table, if it is needed
        await self.http.warm_up(self.session([], "").conversation.body())

    def session(self, tools: Iterable[Json], system: str, headers: Mapping[str, str] | None = None) -> "Session":
        return Session(self, CONVERSATIONS[self.config.api](self.config, tools, system), headers or {})

    def is_hopeless(self, error: EndpointError) -> bool:
        """Whether no later request would do better."""
        return error.fatal or (not self.has_answered and error.kind in ("connection", "bad_request", "not_a_stream"))

    def hide_secrets(self, text: str) -> str:
        return redact(text, self._secrets)

    def clean(self, name: str) -> str:
        """A name that the server gave, made safe to store."""
        return well_formed(self.hide_secrets(name))[:200]

    async def close(self) -> None:
        await self.http.close()


class Session:
    def __init__(self, endpoint: Endpoint, conversation: Conversation, headers: Mapping[str, str]) -> None:
        self.conversation = conversation
        self.failed_attempts: list[FailedAttempt] = []
        self.on_request: Callable[[Request], None] = lambda request: None
        """Told of each request as it ends, with a turn or without."""
        self._endpoint, self._headers = endpoint, headers
        over_socket = endpoint.config.transport == "websocket"
        self._socket = SocketTransport(endpoint.http.client, endpoint.config) if over_socket else None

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
        sent_at = await self._endpoint.rate_limiter.wait()
        endpoint, started_at = self._endpoint, datetime.now(UTC)
        parser, received = (
            self.conversation.parser(),
            StampedStream(endpoint.lag.one_at_a_time, framed=self._socket is not None),
        )
        try:
            exchange = (self._socket or endpoint.http).exchange(self.conversation.body(), self._headers, received)
            await receive(exchange, received, parser, endpoint.config, seconds_left)
            if parser.stop is Stop.DEADLINE and not parser.timeline.chars and not endpoint.has_answered:
                raise EndpointError("stalled", f"no answer in the episode's {seconds_left:.3g} seconds", retry=False)
            reply = parser.finish(received.sent_at, received.sent_at - received.started_at)
        except EndpointError as error:
            # Keys are masked before the text is shortened, or half of one could survive.
            error.message = excerpt(well_formed(endpoint.hide_secrets(error.message)), 500)
            self.failed_attempts.append(self._failure(error, parser, received, started_at))
            self.on_request(self.failed_attempts[-1])
            if error.kind == "rate_limit":
                endpoint.rate_limiter.refused(sent_at, error.retry_after)
            await self.close()
            raise
        finally:
            endpoint.has_connected |= received.connected
        endpoint.has_answered = True
        endpoint.rate_limiter.served()
        self._complete_record(reply, parser, received, started_at)
        self._hide_secrets(reply)
        self.on_request(reply.turn)
        return reply

    def _failure(
        self, error: EndpointError, parser: Parser, received: StampedStream, started_at: datetime
    ) -> FailedAttempt:
        usage, tier = parser.counts(), parser.facts.get("served_tier")
        if usage.input_tokens is not None:  # a stream that broke has no final count, but its input is billed
            usage.output_tokens = usage.output_tokens or 0
        return FailedAttempt(
            **vars(usage),
            kind=error.kind,
            message=error.message,
            seconds=time.perf_counter() - received.started_at,
            started_at=started_at,
            served_tier=tier and self._endpoint.clean(tier),
            cost_usd=self._endpoint.prices.cost(usage, tier, started_at),
        )

    def _complete_record(self, reply: Reply, parser: Parser, received: StampedStream, started_at: datetime) -> None:
        turn, prices = reply.turn, self._endpoint.prices
        stamps = parser.timeline.first_and_last
        turn.max_lag_seconds, turn.lag_seconds = self._endpoint.lag.during(
            received.started_at, received.started_at + turn.seconds, stamps
        )
        turn.started_at, reply.id = started_at, turn.request_id
        turn.request_id = received.headers.get("x-request-id") or received.headers.get("request-id") or turn.request_id
        turn.cost_usd = prices.cost(turn, turn.served_tier, started_at)
        if (
            parser.billed_usd is not None
            and self._endpoint.config.host == "openrouter.ai"
            and not self._endpoint.config.prices
        ):
            turn.cost_usd = parser.billed_usd  # it depends on the host that OpenRouter chose
        if reply.rejection and not parser.timeline.chars and not parser.usage and prices.is_known:
            turn.cost_usd = 0  # refused outright
        reply.simulated = self._endpoint.config.mock is not None or (turn.model or "").startswith(SIMULATED_MODEL)
        if reply.stop not in (Stop.END, Stop.LENGTH):
            # None of these calls may run, and a history must not hold a call without a result.
            reply.text += "".join(f"\n{call.name} {call.arguments}" for call in reply.calls)
            reply.parts = [part for part in reply.parts if not isinstance(part, Call)]
            reply.calls = []

    def _hide_secrets(self, reply: Reply) -> None:
        hide, turn = self._endpoint.hide_secrets, reply.turn
        reply.text, reply.reasoning, reply.rejection = hide(reply.text), hide(reply.reasoning), hide(reply.rejection)
        for call in reply.calls:
            call.name, call.arguments = hide(call.name), hide(call.arguments)
            if self._endpoint.has_secrets and "\\" in call.arguments and (parsed := as_object(call.arguments)):
                plain = orjson.dumps(parsed).decode()  # JSON escapes can disguise a key
                call.arguments = hidden if (hidden := hide(plain)) != plain else call.arguments
        for field in ("model", "provider", "request_id", "served_tier", "stop_reason"):
            if value := getattr(turn, field):
                setattr(turn, field, self._endpoint.clean(value))

    async def close(self) -> None:
        if self._socket:
            await self._socket.close()


def _error(state: tenacity.RetryCallState) -> EndpointError:
    error = state.outcome.exception() if state.outcome else None
    assert isinstance(error, EndpointError)
    return error
