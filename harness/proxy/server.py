"""One episode's proxy."""

import asyncio
import socket
import time
from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager, suppress
from typing import Protocol

import orjson
from aiohttp import web

from harness.endpoints import Endpoint, EndpointError, Stop
from harness.endpoints.client import CONVERSATIONS, Outgoing, Sender
from harness.endpoints.protocols.conversation import customised, output_limit
from harness.endpoints.transport.http import PATHS
from harness.proxy.agent_request import AgentRequest
from harness.proxy.policy import missing_settings, objection
from harness.proxy.relay import Pipe, Relay
from harness.records import Request

MAX_REQUEST_BYTES = 32 * 2**20
MAX_IN_FLIGHT = 8
RECORDING_SECONDS = 0.3
"""How long a request waits for the one before it to be recorded, where a budget must know of that one."""
DRAINING_SECONDS = 5


class Observer(Protocol):
    """What the proxy asks of the episode, and tells it."""

    @property
    def seconds_left(self) -> float: ...

    @property
    def needs_earlier_turns(self) -> bool:
        """Whether `permit` depends on what they cost or held."""

    def arrived(self, relay: Relay) -> None: ...

    async def permit(self, relay: Relay) -> None:
        """Raises if the request may not be sent."""

    def charge(self, request: Request) -> None: ...

    def ended(self, relay: Relay) -> None: ...

    def refused(self, reason: str) -> None: ...

    def stop(self, cause: Exception) -> None: ...


class Proxy:
    def __init__(self, endpoint: Endpoint, headers: Mapping[str, str], observer: Observer, prefix: str = "") -> None:
        """`prefix` starts the path of its one route."""
        self._endpoint, self._headers, self._observer = endpoint, headers, observer
        api = endpoint.config.api
        self.base_path = prefix if api == "anthropic" else f"{prefix}/v1"
        """As that API's SDK expects it."""
        self._route = self.base_path + PATHS[api]
        self._in_flight: dict[asyncio.Task[None], Relay] = {}
        self._room = asyncio.Semaphore(MAX_IN_FLIGHT)

    @asynccontextmanager
    async def serving(self, listener: socket.socket) -> AsyncIterator[None]:
        runner = web.ServerRunner(web.Server(self._handle, handler_cancellation=True), shutdown_timeout=0.1)
        await runner.setup()
        try:
            await web.SockSite(runner, listener).start()
            yield
            if self._in_flight:  # the agent may exit before its last turn has been parsed
                await asyncio.wait(self._in_flight, timeout=DRAINING_SECONDS)
        finally:
            for work in list(self._in_flight):
                work.cancel()
            await asyncio.gather(*self._in_flight, return_exceptions=True)
            await runner.cleanup()

    async def _handle(self, incoming: web.BaseRequest) -> web.StreamResponse:
        if incoming.headers.get("upgrade"):
            return _error(426, "use HTTP")  # on which Codex falls back to that at once
        if incoming.method != "POST" or incoming.path != self._route:
            self._observer.refused(f"it is for {incoming.path[:200]}, and the only route is POST {self._route}")
            return _error(404, f"the only route is POST {self._route}")
        async with self._room:
            data = await incoming.clone(client_max_size=MAX_REQUEST_BYTES).read()
            try:
                body = orjson.loads(data)
            except ValueError:
                body = None
            is_for_title = "thread_title" in incoming.headers.get("x-codex-turn-metadata", "")
            request, config = AgentRequest(body if isinstance(body, dict) else {}, is_for_title), self._endpoint.config
            if reason := objection(request, config) if isinstance(body, dict) else "its body is no JSON object":
                self._observer.refused(reason)
                return _error(403, f"this request is refused, because {reason}")
            if (missing := missing_settings(request, config)) or config.extra_body or config.omit:
                request = AgentRequest(customised(request.body | missing, config), is_for_title)
                data = orjson.dumps(request.body)
            return await self._relay(Relay(request), Pipe(self._endpoint, incoming, data, self._headers), incoming)

    async def _relay(self, relay: Relay, pipe: Pipe, incoming: web.BaseRequest) -> web.StreamResponse:
        self._observer.arrived(relay)
        conversation = relay.request.conversation
        earlier = [work for work, other in self._in_flight.items() if other.request.conversation == conversation]
        if earlier and self._observer.needs_earlier_turns:
            await asyncio.wait(earlier, timeout=RECORDING_SECONDS)
        # A task of its own, so that what was spent is recorded even if the agent hangs up.
        work = asyncio.create_task(self._send(relay, pipe))
        self._in_flight[work] = relay
        work.add_done_callback(self._in_flight.pop)
        try:
            await asyncio.shield(work)
        except asyncio.CancelledError:
            pipe.abandon()
            if relay.sent_at is None:
                work.cancel()
            raise
        if not pipe.response.prepared:
            return _error(502, relay.error.message if relay.error else "the episode is over")
        was_cut = relay.error.kind in ("dropped", "stalled") if relay.error else _was_cut(relay)
        if was_cut and incoming.transport:
            incoming.transport.close()  # the agent must see a broken stream, and not a clean end
        return pipe.response

    async def _send(self, relay: Relay, pipe: Pipe) -> None:
        async def permit() -> None:
            await self._observer.permit(relay)
            relay.sent_at = time.perf_counter()

        sender, body = Sender(self._endpoint), relay.request.body
        sender.before_request, sender.on_request = permit, self._observer.charge
        parser = CONVERSATIONS[self._endpoint.config.api].parser_class(output_limit(body))
        try:
            relay.reply = await sender.send(Outgoing(body, parser, pipe.exchange), self._observer.seconds_left)
            _note_request(relay)
        except EndpointError as error:
            relay.error, relay.failure = error, sender.failed_attempts[-1]
        except Exception as cause:  # a limit, the budget or a fault of ours
            self._observer.stop(cause)
        finally:
            relay.ended_at = time.perf_counter()
        self._observer.ended(relay)


def _was_cut(relay: Relay) -> bool:
    return relay.reply is None or relay.reply.stop in (Stop.DEADLINE, Stop.RUNAWAY)


def _note_request(relay: Relay) -> None:
    assert relay.reply
    request, turn = relay.request, relay.reply.turn
    turn.asked_tier, turn.asked_effort = (text and text[:100] for text in (request.tier, request.effort))
    if not request.body.get("stream"):
        turn.ttft_seconds = turn.first_visible_seconds = None
        with suppress(ValueError):
            turn.deviations.remove("not_streamed")


def _error(status: int, message: str) -> web.Response:
    error = {"type": "error", "error": {"type": "proxy_error", "message": f"breakeven's proxy: {message}."}}
    return web.json_response(error, status=status)
