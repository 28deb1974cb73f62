"""The mock's HTTP face: three streaming APIs, paced in real time."""

import asyncio
import contextlib
import time
from collections.abc import AsyncIterator, Mapping, Sequence

import orjson
from aiohttp import web

from harness.config import MockProfile
from harness.errors import UsageError
from harness.mock.answers import Answerer, Refusal
from harness.mock.process import SEED_HEADER
from harness.mock.wire import ENCODERS, Answer, Json
from harness.suite import Task

_HEADERS = {"X-Breakeven-Simulated": "true"}  # so that results are labelled even when reached by base_url


class Mock:
    def __init__(self, profiles: Mapping[str, MockProfile], tasks: Sequence[Task], seed: int = 0) -> None:
        self._answerer = Answerer(profiles, tasks, seed)

    def app(self) -> web.Application:
        app = web.Application(client_max_size=2**26)
        app.router.add_post("/v1/{api:chat/completions|responses|messages}", self._post)
        app.router.add_get("/v1/models", self._models)
        return app

    async def _models(self, request: web.Request) -> web.Response:
        return web.json_response(
            {"object": "list", "data": [{"id": name, "object": "model"} for name in self._answerer.profiles]}
        )

    async def _post(self, request: web.Request) -> web.StreamResponse:
        received, api = time.perf_counter(), request.match_info["api"]
        data = await request.read()
        try:
            answer, profile = self._answer(data, request)
            await _refuse_if_rejected(api, answer, profile)
        except Refusal as refusal:
            return web.json_response({"type": "error", "error": refusal.error}, status=refusal.status, headers=_HEADERS)
        response = web.StreamResponse(headers={**_HEADERS, "Content-Type": "text/event-stream"})
        with contextlib.suppress(ConnectionError):
            await response.prepare(request)
            async for events in _paced(api, answer, profile, received):
                await response.write(b"".join(_frame(event) for event in events))
            await response.write_eof(b"data: [DONE]\n\n" if api == "chat/completions" else b"")
        return response

    def _answer(self, data: bytes, request: web.Request) -> tuple[Answer, MockProfile]:
        try:
            body = orjson.loads(data)
            if body.get("stream") is not True:
                raise Refusal(400, "stream_required", "This server only streams. Set `stream` to true.")
            return self._answerer.answer(body, len(data), request.headers.get(SEED_HEADER))
        except (ValueError, TypeError, AttributeError) as error:
            raise Refusal(400, "invalid_body", f"The request cannot be read: {error}") from None


async def _refuse_if_rejected(api: str, answer: Answer, profile: MockProfile) -> None:
    if answer.step.ending == "rejected" and api != "messages":  # Messages has a stop reason for this
        await asyncio.sleep(profile.ttft_seconds + answer.output_tokens / profile.tokens_per_second)
        raise Refusal(
            400, "tool_use_failed", "The tool call did not parse.", failed_generation=" ".join(answer.step.calls[0])
        )


async def _paced(api: str, answer: Answer, profile: MockProfile, received: float) -> AsyncIterator[list[Json]]:
    """The events that are due. Times are reckoned from the request, so lateness never adds up."""
    due: list[Json] = []
    next_at = received + profile.ttft_seconds
    for is_token, event in ENCODERS[api](answer):
        if is_token:
            if next_at > time.perf_counter() or len(due) >= 64:
                if due:
                    yield due
                    due = []
                await asyncio.sleep(next_at - time.perf_counter())
            next_at += 1 / profile.tokens_per_second
        due.append(event)
    yield due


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
