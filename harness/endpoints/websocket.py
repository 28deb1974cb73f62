"""Responses over one WebSocket for a whole episode."""

import asyncio
import contextlib
import re
import time
from collections.abc import Mapping
from typing import Any

import openai
import orjson
from websockets.exceptions import ConnectionClosed, InvalidStatus, WebSocketException

from harness.config import EndpointConfig
from harness.endpoints.failures import EndpointError, classify
from harness.endpoints.http import cause, decoded
from harness.endpoints.reply import Json
from harness.endpoints.stopwatch import MAX_STREAM_BYTES, Inbox

_LAST_EVENTS = ("response.completed", "response.incomplete", "response.failed", "response.done", "error")
_MAY_BE_LAST = re.compile(b"|".join(re.escape(f'"{name}"'.encode()) for name in _LAST_EVENTS))


class SocketTransport:
    def __init__(self, client: Any, config: EndpointConfig) -> None:
        self._client, self._config = client, config
        self._socket: Any = None
        self._held: tuple[str, int] | None = None
        """The last response that the server remembers, and how many items of the history that covers."""

    async def exchange(self, body: Json, headers: Mapping[str, str], inbox: Inbox) -> None:
        held, self._held = self._held, None
        request = {"type": "response.create", **{key: value for key, value in body.items() if key != "stream"}}
        if held and self._socket:
            request |= {"previous_response_id": held[0], "input": body["input"][held[1] :]}
        message = orjson.dumps(request).decode()
        inbox.sent_at = time.perf_counter()  # a user waits for the handshake too
        try:
            self._socket = self._socket or await self._connect(headers)
            inbox.connected = True
            await self._socket.send_raw(message)
            while inbox.put(frame := await self._socket.recv_bytes()) and not _is_last(frame):
                pass
        except InvalidStatus as refusal:
            response = refusal.response
            inbox.connected = True
            sent = {name.lower(): value for name, value in response.headers.raw_items()}
            raise classify(decoded(bytes(response.body or b"")), response.status_code, sent) from None
        except (WebSocketException, openai.OpenAIError, OSError, ValueError) as error:
            if not inbox.connected:
                raise EndpointError(
                    "connection", f"cannot open a WebSocket to {self._config.url} ({cause(error)})"
                ) from None
            # Closing an idle socket is routine, and no reason to back off.
            pause = 0.001 if isinstance(error, ConnectionClosed) and held and not inbox.size else None
            raise EndpointError("dropped", f"the WebSocket closed ({error})", retry_after=pause) from None

    async def _connect(self, headers: Mapping[str, str]) -> Any:
        options = {"max_size": MAX_STREAM_BYTES, "compression": None, "close_timeout": 1, "open_timeout": None}
        options |= {"ping_timeout": None, **({"proxy": None} if self._config.is_local else {})}
        async with asyncio.timeout(self._config.connect_seconds):
            return await self._client.responses.connect(
                extra_headers=headers, websocket_connection_options=options
            ).enter()

    def remember(self, response_id: str, items: int) -> None:
        """The server holds the history so far, so the next turn can send only what is new."""
        self._held = response_id, items

    async def close(self) -> None:
        socket, self._socket, self._held = self._socket, None, None
        if socket:
            with contextlib.suppress(WebSocketException, OSError):
                await socket.close()


def _is_last(frame: bytes) -> bool:
    if not _MAY_BE_LAST.search(frame):
        return False
    event = decoded(frame)
    return isinstance(event, dict) and (event.get("type") in _LAST_EVENTS or bool(event.get("error")))
