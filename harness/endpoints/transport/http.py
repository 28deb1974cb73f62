"""The official SDKs as a pipe for raw bytes. Their typed streams are too slow to time a fast endpoint."""

import asyncio
import os
import time
from collections.abc import AsyncIterator, Iterator, Mapping
from contextlib import aclosing, contextmanager
from contextvars import ContextVar
from importlib import import_module
from types import ModuleType
from typing import Any

import aiohttp
import httpx2
import orjson

from harness.config import EndpointConfig
from harness.endpoints.errors import EndpointError, classify, decoded
from harness.endpoints.reply import Json
from harness.endpoints.timing.receive import StampedStream
from harness.endpoints.transport.proxy import proxy_for

PATHS = {"anthropic": "/v1/messages", "openai-responses": "/responses", "openai-chat": "/chat/completions"}
_received: ContextVar[StampedStream] = ContextVar("received")


def import_sdk(config: EndpointConfig) -> ModuleType:
    """Each takes a second or more, so only those that a run needs are imported."""
    return import_module("anthropic" if config.api == "anthropic" else "openai")


class HttpTransport:
    """One configuration's client and its pool of connections."""

    def __init__(self, config: EndpointConfig, secrets: Mapping[str, str]) -> None:
        self._config = config
        self._sdk = import_sdk(config)
        headers = {**config.headers, **{name: secrets[variable] for name, variable in config.headers_env.items()}}
        self.proxy = proxy_for(config)
        with _without_sdk_variables(keep=config.is_vendor):
            pool = self._sdk.DefaultAioHttpClient(
                limits=httpx2.Limits(max_connections=1000, keepalive_expiry=120),
                follow_redirects=False,
                proxy=self.proxy,
                event_hooks={"request": [_start_clock]},
            )
            self.client: Any = (self._sdk.AsyncAnthropic if config.api == "anthropic" else self._sdk.AsyncOpenAI)(
                base_url=config.url,
                api_key=secrets.get(config.key_variable or "", "unused"),  # with none, the SDK would find a real one
                max_retries=0,
                timeout=httpx2.Timeout(None, connect=config.connect_seconds),
                default_headers={"Accept-Encoding": "identity", **headers},  # compression holds tokens back
                http_client=pool,
            )

    async def warm_up(self, body: Json) -> None:
        """An SDK's first call imports for up to 140 ms. Make it on a copy that talks to no one."""
        nowhere = httpx2.MockTransport(lambda request: httpx2.Response(200, content=b""))
        async with httpx2.AsyncClient(transport=nowhere, trust_env=False) as pool:
            with _without_sdk_variables(keep=False):
                copy = self.client.with_options(http_client=pool)
            await (await self._post(copy, body, {}, StampedStream(asyncio.Lock()))).aread()

    async def exchange(self, body: Json, headers: Mapping[str, str], received: StampedStream) -> None:
        _received.set(received)
        try:
            async with aclosing(await self._post(self.client, body, headers, received)) as response:
                received.connected, received.headers = True, response.headers
                # The stream itself, unless it needs decoding: each layer above it costs time on every token.
                chunks: Any = response.aiter_bytes() if "content-encoding" in response.headers else response.stream
                # To the very end, or the connection is closed and the next turn pays for a new one.
                async for data in chunks:
                    if not received.put(data):
                        break
        except self._sdk.APIStatusError as error:
            received.connected, received.headers = True, error.response.headers
            raise classify(_error_body(error), error.status_code, error.response.headers) from None
        except (self._sdk.APIError, httpx2.HTTPError, aiohttp.ClientError, OSError) as error:
            if received.connected:
                raise EndpointError("dropped", f"the connection broke in mid-stream ({cause(error)})") from None
            raise EndpointError("connection", f"cannot reach {self._config.url} ({cause(error)})") from None

    async def _post(
        self, client: Any, body: Json, headers: Mapping[str, str], received: StampedStream
    ) -> httpx2.Response:
        data = orjson.dumps(body)

        async def when_written() -> AsyncIterator[bytes]:
            received.sent_at = time.perf_counter()  # the connection is open, and these bytes go out next
            yield data

        # Not the typed methods, which walk and encode the whole history in Python on every turn.
        stream = await client.post(
            PATHS[self._config.api],
            content=when_written(),
            options={"headers": {**headers, "Content-Length": str(len(data))}},
            cast_to=object,
            stream=True,
            stream_cls=self._sdk.AsyncStream[object],
        )
        response: httpx2.Response = stream.response
        return response

    async def close(self) -> None:
        await self.client.close()


async def _start_clock(request: httpx2.Request) -> None:
    """Once the SDK has built the request, so that its work is not the endpoint's time."""
    received = _received.get()
    received.started_at = received.sent_at = time.perf_counter()


def _error_body(error: Any) -> Any:
    try:
        return decoded(error.response.content)
    except httpx2.StreamError:
        return error.body


def cause(error: BaseException) -> str:
    while error.__cause__:
        error = error.__cause__
    if isinstance(error, ConnectionError) and error.errno:
        return os.strerror(error.errno)
    return str(error) or type(error).__name__


@contextmanager
def _without_sdk_variables(*, keep: bool) -> Iterator[None]:
    """The SDKs send organisation ids and custom headers from the environment to any host, and choose proxies."""
    hidden = {
        name: os.environ.pop(name)
        for name in list(os.environ)
        if (not keep and name.startswith(("OPENAI_", "ANTHROPIC_"))) or name.lower().endswith("_proxy")
    }
    try:
        yield
    finally:
        os.environ.update(hidden)
