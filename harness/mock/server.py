"""The mock's server: three streaming APIs and the Responses WebSocket, paced in real time."""

import contextlib
import time
from collections.abc import AsyncGenerator, AsyncIterator, Iterator, Mapping, Sequence

import orjson
from aiohttp import web

from harness.config import MockProfile
from harness.errors import UsageError
from harness.mock.batching import Batch
from harness.mock.encoders import ENCODERS, Answer, Json
from harness.mock.process import SEED_HEADER
from harness.mock.responder import BadRequest, Responder
from harness.mock.unstreamed import UNSTREAMED_ENCODERS
from harness.suite import Task

MAX_REQUEST_BYTES = 2**26


class Mock:
    def __init__(self, profiles: Mapping[str, MockProfile], tasks: Sequence[Task], seed: int = 0) -> None:
        self._responder = Responder(profiles, tasks, seed)
        self._batches = {name: Batch(profile) for name, profile in self._responder.profiles.items()}

    def app(self) -> web.Application:
        app = web.Application(client_max_size=MAX_REQUEST_BYTES)
        app.router.add_post("/v1/{api:chat/completions|responses|messages}", self._post)
        app.router.add_get("/v1/responses", self._socket)
        app.router.add_get("/v1/models", self._models)
        return app

    async def _models(self, request: web.Request) -> web.Response:
        models = [{"id": name, "object": "model"} for name in self._responder.profiles]
        return web.json_response({"object": "list", "data": models})

    async def _post(self, request: web.Request) -> web.StreamResponse:
        received, api = time.perf_counter(), request.match_info["api"]
        try:
            with _unreadable_as_400():
                body = orjson.loads(await request.read())
                answer, profile = self._responder.answer(body, request.headers.get(SEED_HEADER))
            received += profile.handshake_seconds
            await self._refuse_if_rejected(api, answer, received)
        except BadRequest as error:
            return web.json_response(error.event, status=error.status)
        if body.get("stream") is not True:
            await self._generate(api, answer, received)
            return web.json_response(UNSTREAMED_ENCODERS[api](answer))
        response = web.StreamResponse(headers={"Content-Type": "text/event-stream"})
        with contextlib.suppress(ConnectionError):
            await response.prepare(request)
            async with self._paced(api, answer, received) as writes:
                async for events in writes:
                    await response.write(b"".join(map(_frame, events)))
            await response.write_eof(b"data: [DONE]\n\n" if api == "chat/completions" else b"")
        return response

    async def _socket(self, request: web.Request) -> web.WebSocketResponse:
        socket = web.WebSocketResponse(max_msg_size=MAX_REQUEST_BYTES, compress=False)
        await socket.prepare(request)
        held: dict[str, list[Json]] = {}  # as with `store: false`, only the last response, and only on this socket
        is_first = True
        with contextlib.suppress(ConnectionError):
            async for message in socket:
                received = time.perf_counter()
                try:
                    with _unreadable_as_400():
                        body = _continued(orjson.loads(message.data), held)
                        answer, profile = self._responder.answer(body, request.headers.get(SEED_HEADER))
                    if is_first:
                        received += profile.handshake_seconds
                        is_first = False
                    await self._refuse_if_rejected("responses", answer, received)
                except BadRequest as error:
                    await socket.send_json({**error.event, "status": error.status})
                    continue
                async with self._paced("responses", answer, received) as writes:
                    async for events in writes:
                        for event in events:
                            await socket.send_frame(orjson.dumps(event), web.WSMsgType.TEXT)
                response = events[-1]["response"]
                held = {response["id"]: body["input"] + response["output"]}
        return socket

    def _paced(self, api: str, answer: Answer, received: float) -> "contextlib.aclosing[AsyncGenerator[list[Json]]]":
        """Closed on leaving, so that a client which hangs up gives back its place in the batch."""
        return contextlib.aclosing(
            self._batches[answer.model].paced(ENCODERS[api](answer), answer.input_tokens, received)
        )

    async def _generate(self, api: str, answer: Answer, received: float) -> None:
        """It takes as long, though nothing is sent."""
        async with self._paced(api, answer, received) as writes:
            async for _ in writes:
                pass

    async def _refuse_if_rejected(self, api: str, answer: Answer, received: float) -> None:
        if answer.step.ending == "rejected" and api != "messages":  # Messages has a stop reason for this
            await self._generate(api, answer, received)
            generation = " ".join(answer.step.calls[0])
            raise BadRequest(400, "tool_use_failed", "The tool call did not parse.", failed_generation=generation)


@contextlib.contextmanager
def _unreadable_as_400() -> Iterator[None]:
    try:
        yield
    except (ValueError, TypeError, AttributeError, KeyError) as error:
        raise BadRequest(400, "invalid_body", f"The request cannot be read: {error}") from None


def _continued(body: Json, held: dict[str, list[Json]]) -> Json:
    previous, new = body.get("previous_response_id"), body["input"]
    if previous and previous not in held:
        raise BadRequest(400, "previous_response_not_found", "That response is not held on this connection.")
    new = [{"role": "user", "content": new}] if isinstance(new, str) else new
    return {**body, "input": held.get(previous or "", []) + new}


def _frame(event: Json) -> bytes:
    name = b"event: %s\n" % event["type"].encode() if "type" in event else b""
    return b"%sdata: %s\n\n" % (name, orjson.dumps(event))


@contextlib.asynccontextmanager
async def serving(mock: Mock, host: str, port: int) -> AsyncIterator[str]:
    runner = web.AppRunner(mock.app(), access_log=None, shutdown_timeout=0.1)
    await runner.setup()
    try:
        try:
            await web.TCPSite(runner, host, port, backlog=1024).start()
        except OSError as error:
            raise UsageError(f"Cannot listen on {host}:{port} ({error.strerror}). Choose another --port.") from None
        yield f"http://{f'[{host}]' if ':' in host else host}:{runner.addresses[0][1]}/v1"
    finally:
        await runner.cleanup()
