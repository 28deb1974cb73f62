"""Requests over HTTP. The SDK supplies the headers, and aiohttp carries the bytes.

An SDK takes as long to build a request as we do to parse its answer, and meanwhile no stream's bytes are stamped.
"""

import os
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from importlib import import_module
from types import ModuleType

import aiohttp
import httpx2
import orjson

from harness.config import EndpointConfig
from harness.endpoints.errors import EndpointError, classify, decoded
from harness.endpoints.reply import Json
from harness.endpoints.timing.receive import StampedStream
from harness.endpoints.transport.certificates import ssl_context
from harness.endpoints.transport.proxy import proxy_for

PATHS = {"anthropic": "/v1/messages", "openai-responses": "/responses", "openai-chat": "/chat/completions"}
MAX_ERROR_BYTES = 2**20


def import_sdk(config: EndpointConfig) -> ModuleType:
    """Each takes a second or more, so only those that a run needs are imported."""
    return import_module("anthropic" if config.api == "anthropic" else "openai")


class HttpTransport:
    """One configuration's pool of connections."""

    def __init__(self, config: EndpointConfig, secrets: Mapping[str, str]) -> None:
        self.headers, self.proxy = _sdk_headers(config, secrets), proxy_for(config)
        self._config = config
        self._pool = aiohttp.ClientSession(
            connector=aiohttp.TCPConnector(limit=0, keepalive_timeout=120, ssl=ssl_context()),
            timeout=aiohttp.ClientTimeout(sock_connect=config.connect_seconds),
            cookie_jar=aiohttp.CookieJar(unsafe=True),  # a load balancer's cookie, even where its address is a number
        )

    async def exchange(self, body: Json, headers: Mapping[str, str], received: StampedStream) -> None:
        url, headers = self._config.url + PATHS[self._config.api], {**self.headers, **headers}
        await self.post(url, orjson.dumps(body), headers, received)

    async def post(self, url: str, data: bytes, headers: Mapping[str, str], received: StampedStream) -> None:
        received.started_at = received.sent_at = time.perf_counter()
        try:
            async with self._pool.post(
                url,
                data=received.when_written(data),
                headers={**_in_lower_case(headers), "content-length": str(len(data))},
                proxy=self.proxy,
                allow_redirects=False,
            ) as response:
                received.connected, received.headers = True, response.headers
                if response.status >= 300:
                    raise classify(decoded(await error_body(response)), response.status, response.headers)
                # To the very end, or the connection is closed and the next turn pays for a new one.
                while (chunk := await response.content.readany()) and received.put(chunk):
                    pass
        except (aiohttp.ClientError, OSError) as error:
            if received.connected:
                raise EndpointError("dropped", f"the connection broke in mid-stream ({cause(error)})") from None
            raise EndpointError("connection", f"cannot reach {self._config.url} ({cause(error)})") from None

    async def close(self) -> None:
        await self._pool.close()


def _sdk_headers(config: EndpointConfig, secrets: Mapping[str, str]) -> dict[str, str]:
    sdk = import_sdk(config)
    own = {**config.headers, **{name: secrets[variable] for name, variable in config.headers_env.items()}}
    with without_sdk_variables(keep=config.is_vendor):
        client = (sdk.AsyncAnthropic if config.api == "anthropic" else sdk.AsyncOpenAI)(
            base_url=config.url,
            api_key=secrets.get(config.key_variable or "", "unused"),  # with none, the SDK would find a real one
            http_client=httpx2.AsyncClient(transport=httpx2.AsyncBaseTransport()),  # it sends nothing
        )
    # An SDK marks a header that it leaves out with a value that is no string.
    usual = {name: text for name, text in (client.auth_headers | client.default_headers).items() if type(text) is str}
    # Compression holds tokens back.
    return _in_lower_case(usual) | {"accept-encoding": "identity"} | _in_lower_case(own)


def _in_lower_case(headers: Mapping[str, str]) -> dict[str, str]:
    return {name.lower(): text for name, text in headers.items()}


async def error_body(response: aiohttp.ClientResponse) -> bytes:
    """As much as comes: the status tells of the error even if the connection breaks."""
    body = b""
    with suppress(aiohttp.ClientError):
        while len(body) < MAX_ERROR_BYTES and (data := await response.content.readany()):
            body += data
    return body


def cause(error: BaseException) -> str:
    while error.__cause__:
        error = error.__cause__
    if isinstance(error, ConnectionError) and error.errno:
        return os.strerror(error.errno)
    return str(error) or type(error).__name__


@contextmanager
def without_sdk_variables(*, keep: bool) -> Iterator[None]:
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
