"""Responses over one WebSocket for a whole episode."""

import asyncio
import re
import time
from collections.abc import Mapping
from typing import Any

import aiohttp
import orjson

from harness.config import EndpointConfig
from harness.endpoints.errors import EndpointError, classify, decoded
from harness.endpoints.reply import Json
from harness.endpoints.timing.receive import MAX_STREAM_BYTES, StampedStream
from harness.endpoints.transport.certificates import ssl_context
from harness.endpoints.transport.http import HttpTransport, cause

_LAST_EVENTS = ("response.completed", "response.incomplete", "response.failed", "response.done", "error")
_MAY_BE_LAST = re.compile(rb'"(?:response\.(?:completed|incomplete|failed|done)|error)"')
_FRAMES = (aiohttp.WSMsgType.TEXT, aiohttp.WSMsgType.BINARY)


class SocketTransport:
    def __init__(self, http: HttpTransport, config: EndpointConfig) -> None:
        self._config, self._proxy, self._headers = config, http.proxy, http.headers
        self._session: aiohttp.ClientSession | None = None
        self._socket: aiohttp.ClientWebSocketResponse[Any] | None = None
        self._idling: asyncio.Task[None] | None = None
        self._held: tuple[str, int] | None = None
        """The last response that the server remembers, and how many items of the history that covers."""

    async def exchange(self, body: Json, headers: Mapping[str, str], received: StampedStream) -> None:
        await self._stop_idling()
        if self._socket and self._socket.closed:  # between turns, which is routine and cost no request
            await self.close()
        held, self._held = self._held, None
        request = {"type": "response.create", **{key: value for key, value in body.items() if key != "stream"}}
        if held:
            request |= {"previous_response_id": held[0], "input": body["input"][held[1] :]}
        message = orjson.dumps(request)
        received.started_at = received.sent_at = time.perf_counter()
        reused = self._socket is not None
        try:
            socket = self._socket = self._socket or await self._connect(headers)
            received.connected, received.sent_at = True, time.perf_counter()
            await socket.send_frame(message, aiohttp.WSMsgType.TEXT)
            while (frame := await socket.receive()).type in _FRAMES:
                if not received.put(frame.data) or _is_last(frame.data):
                    self._idling = asyncio.create_task(_answer_pings(socket))
                    return
            reason = f"code {socket.close_code} {frame.extra or ''}".strip()
        except (aiohttp.ClientError, OSError) as error:
            reason = cause(error)
        if not received.connected:
            raise EndpointError("connection", f"cannot open a WebSocket to {self._config.url} ({reason})")
        # Closing an idle socket is routine, and no reason to back off.
        pause = 0.001 if reused and not received.size else None
        raise EndpointError("dropped", f"the WebSocket closed ({reason})", retry_after=pause)

    async def _connect(self, headers: Mapping[str, str]) -> "aiohttp.ClientWebSocketResponse[Any]":
        config = self._config
        self._session = aiohttp.ClientSession(middlewares=[_explain_refusal], timeout=aiohttp.ClientTimeout())
        async with asyncio.timeout(config.connect_seconds):
            return await self._session.ws_connect(
                f"{config.url}/responses",
                headers={**self._headers, **headers},
                proxy=self._proxy,
                ssl=ssl_context(),
                timeout=aiohttp.ClientWSTimeout(ws_close=1),
                max_msg_size=MAX_STREAM_BYTES,
                decode_text=False,
            )

    def remember(self, response_id: str, items: int) -> None:
        """The server holds the history so far, so the next turn can send only what is new."""
        self._held = response_id, items

    def forget(self) -> None:
        self._held = None

    async def _stop_idling(self) -> None:
        idling, self._idling = self._idling, None
        if idling:
            idling.cancel()
            await asyncio.gather(idling, return_exceptions=True)

    async def close(self) -> None:
        await self._stop_idling()
        socket, session = self._socket, self._session
        self._socket = self._session = self._held = None
        if socket:
            await socket.close()
        if session:
            await session.close()


async def _answer_pings(socket: "aiohttp.ClientWebSocketResponse[Any]") -> None:
    """aiohttp answers a ping only while someone is reading, and a tool may run for minutes between two turns."""
    while (await socket.receive()).type in _FRAMES:
        pass


async def _explain_refusal(request: aiohttp.ClientRequest, send: aiohttp.ClientHandlerType) -> aiohttp.ClientResponse:
    """Left alone, aiohttp would drop a refusal's body, and follow a redirect with the key."""
    response = await send(request)
    if response.status < 300:
        return response
    headers = {name.lower(): value for name, value in response.headers.items()}
    raise classify(decoded(await response.read()), response.status, headers)


def _is_last(frame: bytes) -> bool:
    if not _MAY_BE_LAST.search(frame):
        return False
    event = decoded(frame)
    return isinstance(event, dict) and (event.get("type") in _LAST_EVENTS or bool(event.get("error")))
