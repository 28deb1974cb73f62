"""A server that notes when it really sent each token. GET /truth hands over its notes.

The model's name is its script, such as rate=1000_tokens=500_turns=4_commands=1. A rate of 0 is unpaced. Frames are
encoded ahead and one ticker serves every stream, so that the server is not what falls behind.
"""

import asyncio
import itertools
import json
import random
import struct
import time
from dataclasses import dataclass, field
from functools import cache

import orjson
from aiohttp import web

from harness.mock.encoders import CHARS_A_TOKEN, ENCODERS, Answer
from harness.mock.step import Step

PLACEHOLDER = "#" * 8


def script(model: str) -> dict[str, int]:
    return {key: int(value) for key, value in (pair.split("=") for pair in model.split("_"))}


def step(model: str, turn: int) -> Step:
    plan = script(model)
    size = plan["tokens"] * CHARS_A_TOKEN
    if turn >= plan["turns"] - 1:
        return Step("x" * size)
    name, arguments = "write_file", {"path": f"note{turn}.txt", "content": "PAD"}
    if plan["commands"] and turn % 2:
        name, arguments = "run_command", {"command": f"python -c 'import calc' # {turn} PAD"}
    text = json.dumps(arguments)
    return Step(calls=((name, text.replace("PAD", "x" * (size - CHARS_A_TOKEN - len(text) + 3))),))


@cache
def frames(api: str, model: str, turn: int) -> tuple[bytes, list[bytes]]:
    """What precedes the first token, and each token with what follows it."""
    parts = [b""]
    answer = Answer(step(model, turn), PLACEHOLDER, model, 100 + turn, None)
    for is_token, event in ENCODERS["responses" if api == "websocket" else api](answer):
        if is_token:
            parts.append(b"")
        parts[-1] += frame(api, event.get("type"), orjson.dumps(event))
    if api == "chat/completions":
        parts[-1] += frame(api, None, b"[DONE]")
    return parts[0], parts[1:]


def frame(api: str, name: str | None, data: bytes) -> bytes:
    if api == "websocket":
        return (bytes([0x81, len(data)]) if len(data) < 126 else struct.pack("!BBH", 0x81, 126, len(data))) + data
    event = (f"event: {name}\n".encode() if name else b"") + b"data: %s\n\n" % data
    return b"%x\r\n%s\r\n" % (len(event), event)


@dataclass
class Stream:
    transport: asyncio.Transport
    id: bytes
    tokens: list[bytes]
    rate: int
    first_due: float
    writes: list[tuple[float, int]] = field(default_factory=list)
    """The time of each write, and the tokens sent by then."""
    done: asyncio.Event = field(default_factory=asyncio.Event)

    def send_due(self) -> None:
        now, sent = time.perf_counter(), self.writes[-1][1] if self.writes else 0
        if not sent and now >= self.first_due:
            self.first_due = now  # a late start is no reason for a burst
        due = min(int((now - self.first_due) * self.rate) + 1, len(self.tokens)) if now >= self.first_due else 0
        if due > sent and not self.transport.is_closing():
            self.transport.write(b"".join(self.tokens[sent:due]).replace(PLACEHOLDER.encode(), self.id))
            self.writes.append((now, due))
        if due == len(self.tokens):
            self.done.set()


class Reference:
    def __init__(self) -> None:
        self.streams: dict[bytes, Stream] = {}
        self.truth: dict[str, dict[str, float]] = {}
        self.ids, self.rng = itertools.count(), random.Random(0)

    async def tick(self) -> None:
        while True:
            for stream in self.streams.values():
                stream.send_due()
            await asyncio.sleep(0.0005 if self.streams else 0.01)

    async def stream(self, request: web.Request, api: str, model: str, turn: int, received: float) -> None:
        assert request.transport
        name, rate = b"%08d" % next(self.ids), script(model)["rate"]
        head, tokens = frames(api, model, turn)
        request.transport.write(head.replace(PLACEHOLDER.encode(), name))
        if not rate:
            for token in tokens:
                request.transport.write(token.replace(PLACEHOLDER.encode(), name))
            return
        stream = self.streams[name] = Stream(
            request.transport, name, tokens, rate, received + self.rng.uniform(0.05, 0.15)
        )
        await stream.done.wait()
        del self.streams[name]
        (first, early), (last, total) = stream.writes[0], stream.writes[-1]
        self.truth[name.decode()] = {
            "ttft": first - received,
            "rate": (total - early) / (last - first),
            "first": first,
            "last": last,
        }

    async def post(self, request: web.Request) -> web.StreamResponse:
        received, body = time.perf_counter(), orjson.loads(await request.read())
        history = body.get("messages") or body["input"]
        turn = sum(item.get("role") == "assistant" or item.get("type") == "function_call" for item in history)
        response = web.StreamResponse(headers={"Content-Type": "text/event-stream"})
        await response.prepare(request)
        await self.stream(request, request.match_info["api"], body["model"], turn, received)
        return response

    async def socket(self, request: web.Request) -> web.WebSocketResponse:
        socket = web.WebSocketResponse(compress=False)
        await socket.prepare(request)
        turns = itertools.count()
        async for message in socket:
            await self.stream(
                request, "websocket", orjson.loads(message.data)["model"], next(turns), time.perf_counter()
            )
        return socket

    async def notes(self, request: web.Request) -> web.Response:
        truth, self.truth = self.truth, {}
        return web.json_response(truth)


async def main() -> None:
    reference, app = Reference(), web.Application()
    app.router.add_post("/v1/{api:chat/completions|responses|messages}", reference.post)
    app.router.add_get("/v1/responses", reference.socket)
    app.router.add_get("/truth", reference.notes)
    runner = web.AppRunner(app, access_log=None)
    await runner.setup()
    await web.TCPSite(runner, "127.0.0.1", 0, backlog=1024).start()
    print(f"http://127.0.0.1:{runner.addresses[0][1]}", flush=True)
    await reference.tick()


if __name__ == "__main__":
    asyncio.run(main())
