"""The recording proxy's connection to the endpoint. The real key is added here, and nowhere nearer the agent."""

import time
from collections.abc import Mapping

import aiohttp

from harness.config import EndpointConfig
from harness.endpoints.timing.receive import StampedStream
from harness.endpoints.transport.certificates import ssl_context
from harness.endpoints.transport.http import PATHS
from harness.endpoints.transport.proxy import proxy_for


class Upstream:
    def __init__(self, config: EndpointConfig, secrets: Mapping[str, str]) -> None:
        self.secrets = [secret.encode() for secret in secrets.values()]
        self._config, self._proxy = config, proxy_for(config)
        key = secrets.get(config.key_variable or "", "unused")
        headers = {
            **({"x-api-key": key} if config.api == "anthropic" else {"authorization": f"Bearer {key}"}),
            "accept-encoding": "identity",  # compression holds tokens back
            **config.headers,
            **{name: secrets[variable] for name, variable in config.headers_env.items()},
        }
        self._headers = {name.lower(): value for name, value in headers.items()}
        self._pool: aiohttp.ClientSession | None = None

    async def post(
        self, data: bytes, query: str, headers: Mapping[str, str], received: StampedStream
    ) -> aiohttp.ClientResponse:
        """`headers` are in lower case."""
        self._pool = self._pool or aiohttp.ClientSession(
            connector=aiohttp.TCPConnector(limit=0, keepalive_timeout=120, ssl=ssl_context()),
            timeout=aiohttp.ClientTimeout(connect=self._config.connect_seconds),
            cookie_jar=aiohttp.DummyCookieJar(),
        )
        received.started_at = received.sent_at = time.perf_counter()
        return await self._pool.post(
            self._config.url + PATHS[self._config.api] + query,
            data=received.when_written(data),
            headers={**headers, **self._headers, "content-length": str(len(data))},
            proxy=self._proxy,
            allow_redirects=False,
        )

    async def close(self) -> None:
        if self._pool:
            await self._pool.close()
