"""One request on its way through: its bytes are passed on unchanged, and stamped as they go."""

import asyncio
import time
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field

import aiohttp
from aiohttp import web

from harness.endpoints import Endpoint, EndpointError, Reply
from harness.endpoints.errors import classify, decoded
from harness.endpoints.timing.receive import StampedStream
from harness.endpoints.transport.http import cause
from harness.proxy.agent_request import AgentRequest
from harness.proxy.policy import passed_on
from harness.records import FailedAttempt

MAX_ERROR_BYTES = 2**20


@dataclass(eq=False)
class Relay:
    """What became of one request. Times are from time.perf_counter."""

    request: AgentRequest
    arrived_at: float = field(default_factory=time.perf_counter)
    sent_at: float | None = None
    """After the harness's own queues."""
    ended_at: float | None = None
    reply: Reply | None = None
    failure: FailedAttempt | None = None
    error: EndpointError | None = None


class Pipe:
    """From the endpoint to the agent."""

    def __init__(self, endpoint: Endpoint, incoming: web.BaseRequest, data: bytes, headers: Mapping[str, str]) -> None:
        self.response = web.StreamResponse()
        self._endpoint, self._incoming, self._data, self._headers = endpoint, incoming, data, headers
        self._patience = asyncio.timeout(None)
        self._is_abandoned = False

    def abandon(self) -> None:
        """The agent has hung up, so nothing more should be generated."""
        self._is_abandoned = True
        with suppress(RuntimeError):  # the exchange has not begun, or is over
            self._patience.reschedule(0)

    async def exchange(self, received: StampedStream) -> None:
        query = "?beta=true" if self._incoming.query.get("beta") == "true" else ""
        headers = passed_on(self._incoming.headers) | {name.lower(): value for name, value in self._headers.items()}
        try:
            async with (
                self._patience,
                await self._endpoint.upstream.post(self._data, query, headers, received) as answer,
            ):
                received.connected, received.headers = True, answer.headers
                if answer.status == 200:
                    await self._pass_answer(answer, received)
                else:
                    await self._pass_error(answer)
        except (aiohttp.ClientError, OSError) as error:
            if self._is_abandoned:
                raise EndpointError("abandoned", "the agent hung up before the turn's end") from None
            if received.connected:
                raise EndpointError("dropped", f"the connection broke in mid-stream ({cause(error)})") from None
            raise EndpointError("connection", f"cannot reach {self._endpoint.config.url} ({cause(error)})") from None

    async def _begin(self, answer: aiohttp.ClientResponse) -> None:
        secrets = [secret.decode() for secret in self._endpoint.upstream.secrets]
        headers = list(passed_on(answer.headers).items())
        if answer.status != 200:  # a redirect may quote the address
            headers = [(name, text) for name, text in headers if self._endpoint.recorder.hide_in_error(text) == text]
        self.response.set_status(answer.status)
        self.response.headers.update({name: text for name, text in headers if not any(one in text for one in secrets)})
        await self.response.prepare(self._incoming)

    async def _pass_answer(self, answer: aiohttp.ClientResponse, received: StampedStream) -> None:
        await self._begin(answer)
        keys = _KeyFilter(self._endpoint.upstream.secrets)
        async for data in answer.content.iter_any():
            if not received.put(data):
                return
            await self.response.write(keys.passed(data))
        await self.response.write_eof(keys.held)

    async def _pass_error(self, answer: aiohttp.ClientResponse) -> None:
        body = b""
        while len(body) < MAX_ERROR_BYTES and (data := await answer.content.readany()):
            body += data
        await self._begin(answer)
        text = self._endpoint.recorder.hide_in_error(body.decode(errors="surrogateescape"))
        await self.response.write_eof(text.encode(errors="surrogateescape"))
        raise classify(decoded(body), answer.status, answer.headers)


class _KeyFilter:
    """A server that echoes a key must not hand it to the sandbox. Only the end of an unfinished line is held back."""

    def __init__(self, keys: list[bytes]) -> None:
        self._keys = [key for key in keys if len(key) >= 8]  # a shorter one is a stand-in, and may be any word
        self.held = b""

    def passed(self, data: bytes) -> bytes:
        data = self.held + data
        for key in self._keys:
            data = data.replace(key, b"*" * len(key))
        keep = max((len(key) - 1 for key in self._keys), default=0)
        cut = max(data.rfind(b"\n") + 1, len(data) - keep)
        self.held = data[cut:]
        return data[:cut]
