"""Requests to a cloud. Each is signed in a thread before its clock starts, and then sent like any other."""

import asyncio
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor

import httpx2

from harness.config import EndpointConfig
from harness.endpoints.cloud.signer import Signer
from harness.endpoints.errors import EndpointError
from harness.endpoints.masking import Masker
from harness.endpoints.reply import Json
from harness.endpoints.timing.receive import StampedStream
from harness.endpoints.transport.http import HttpTransport
from harness.errors import UsageError


class CloudTransport:
    def __init__(self, http: HttpTransport, config: EndpointConfig, secrets: Mapping[str, str], masker: Masker) -> None:
        self.http, self._signer = http, Signer(config, secrets, masker)
        self._thread = ThreadPoolExecutor(1)

    async def sign(self, body: Json, headers: Mapping[str, str]) -> httpx2.Request:
        return await asyncio.get_running_loop().run_in_executor(self._thread, self._signer.sign, body, headers)

    async def warm_up(self, body: Json) -> None:
        """Signs in, so that a missing account shows before anything is spent, as a missing key does."""
        try:
            await self.sign(body, {})
        except EndpointError as error:
            raise UsageError(error.message) from None

    def close(self) -> None:
        self._thread.shutdown(wait=False, cancel_futures=True)


class CloudRequest:
    _signed: httpx2.Request | EndpointError

    def __init__(self, cloud: CloudTransport, body: Json, headers: Mapping[str, str]) -> None:
        self._cloud, self._body, self._headers = cloud, body, headers

    async def sign(self) -> None:
        """A failure waits for `exchange`, where it is recorded and retried like any other."""
        try:
            self._signed = await self._cloud.sign(self._body, self._headers)
        except EndpointError as error:
            self._signed = error

    async def exchange(self, received: StampedStream) -> None:
        if isinstance(signed := self._signed, EndpointError):
            raise signed
        if signed.url.path.endswith("/invoke-with-response-stream"):
            from harness.endpoints.cloud.event_stream import EventStreamFramer

            received.framer = EventStreamFramer()
        await self._cloud.http.post(str(signed.url), signed.content, signed.headers, received)
