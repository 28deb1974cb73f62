"""The conversation with no harness: on bare aiohttp, which is the floor, or on an SDK's typed stream."""

import asyncio
import gc
import json
import sys
import time
from collections.abc import AsyncIterator, Callable
from contextlib import AsyncExitStack
from typing import Any

import aiohttp

from benchmarks.job import Job, Measured

Stamped = list[tuple[float, Any]]
Taken = tuple[float, Stamped]
"""When a request was sent, and what came. It is read only when every stream has ended, to delay no stamp."""


def read_event(event: Any, get: Callable[[Any, str], Any]) -> tuple[str | None, str | None]:
    """The response's id and the token, where the event has them."""
    kind = get(event, "type")
    if kind is None:
        delta = get(choices[0], "delta") if (choices := get(event, "choices")) else None
        function = get(calls[0], "function") if delta and (calls := get(delta, "tool_calls")) else None
        return get(event, "id"), get(function, "name") or get(function, "arguments") if function else delta and get(
            delta, "content"
        )
    if kind in ("response.created", "message_start"):
        return get(get(event, "response") or get(event, "message"), "id"), None
    if kind in ("response.output_item.added", "content_block_start"):
        return None, get(get(event, "item") or get(event, "content_block"), "name")
    if kind == "content_block_delta":
        return None, get(get(event, "delta"), "text") or get(get(event, "delta"), "partial_json")
    return None, get(event, "delta") if kind.startswith("response.") else None


class Bare:
    get = staticmethod(dict.get)

    def __init__(self, job: Job) -> None:
        self.job, self.http = job, aiohttp.ClientSession(connector=aiohttp.TCPConnector(limit=0))

    async def turns(self, bodies: list[dict[str, Any]]) -> AsyncIterator[Stamped]:
        async with AsyncExitStack() as stack:
            if self.job.api == "websocket":
                socket = await stack.enter_async_context(self.http.ws_connect(f"{self.job.url}/v1/responses"))
            for body in bodies:
                if self.job.api != "websocket":
                    yield await self.post(body)
                    continue
                await socket.send_json(body)
                frames = [(0.0, "{}")]
                while "response.completed" not in frames[-1][1][:40]:
                    text = await socket.receive_str()
                    frames.append((time.perf_counter(), text))
                yield frames[1:]

    async def post(self, body: dict[str, Any]) -> Stamped:
        async with self.http.post(f"{self.job.url}/v1/{self.job.api}", json=body) as response:
            return [(time.perf_counter(), data) async for data in response.content.iter_any()]

    def events(self, chunks: Stamped) -> Stamped:
        if self.job.api == "websocket":
            return [(at, json.loads(text)) for at, text in chunks]
        events, rest = [], b""
        for at, data in chunks:
            *lines, rest = (rest + data).split(b"\n")
            events += [(at, json.loads(line[6:])) for line in lines if line.startswith(b"data: {")]
        return events

    async def close(self) -> None:
        await self.http.close()


class Typed:
    @staticmethod
    def get(event: Any, name: str) -> Any:
        return vars(event).get(name)

    def events(self, events: Stamped) -> Stamped:
        return events

    def __init__(self, job: Job) -> None:
        sdk = __import__("anthropic" if job.api == "messages" else "openai")
        kind, url = (sdk.AsyncAnthropic, job.url) if job.api == "messages" else (sdk.AsyncOpenAI, f"{job.url}/v1")
        self.job, self.client = job, kind(base_url=url, api_key="unused", http_client=sdk.DefaultAioHttpClient())

    async def turns(self, bodies: list[dict[str, Any]]) -> AsyncIterator[Stamped]:
        if self.job.api == "websocket":
            async with self.client.responses.connect() as socket:
                for body in bodies:
                    await socket.response.create(model=body["model"], input=body["input"])
                    events: Stamped = []
                    while not events or events[-1][1].type != "response.completed":
                        event = await socket.recv()
                        events.append((time.perf_counter(), event))
                    yield events
            return
        api = self.client.chat.completions if self.job.api == "chat/completions" else getattr(self.client, self.job.api)
        for body in bodies:
            yield [(time.perf_counter(), event) async for event in await api.create(**body)]

    async def close(self) -> None:
        await self.client.close()


async def episode(client: Bare | Typed, job: Job, taken: list[Taken]) -> None:
    history = [{"role": "user", "content": "Go."}]
    history += [{"role": "assistant", "content": "x" * 4 * job.tokens}, {"role": "user", "content": "ok"}] * job.turns
    key = "input" if job.api in ("responses", "websocket") else "messages"
    limit = {"max_tokens": 9999} if job.api == "messages" else {}
    bodies = [{"model": job.model, "stream": True, key: history[: 2 * n + 1], **limit} for n in range(job.turns)]
    sent = time.perf_counter()
    async for events in client.turns(bodies):
        taken.append((sent, events))
        sent = time.perf_counter()


def figures(client: Bare | Typed, sent: float, stamped: Stamped) -> tuple[str, float, float | None]:
    read = [(at, *read_event(event, client.get)) for at, event in client.events(stamped)]
    times = [at for at, _, token in read if token]
    span = times[-1] - times[0]
    return read[0][1] or "", times[0] - sent, (len(times) - times.count(times[0])) / span if span else None


async def main(job: Job, kind: str) -> None:
    client, episodes = (Bare if kind == "bare" else Typed)(job), iter(range(job.episodes))
    taken: list[Taken] = []

    async def worker() -> None:
        for _ in episodes:
            await episode(client, job, taken)

    await episode(client, job, [])
    gc.disable()  # or keeping every event until the end would count against these clients
    started = time.process_time()
    await asyncio.gather(*(worker() for _ in range(job.concurrency)))
    measured = Measured(turns=[figures(client, *turn) for turn in taken])
    measured.cpu_seconds = time.process_time() - started
    await client.close()
    measured.report()


if __name__ == "__main__":
    asyncio.run(main(Job.from_arguments(), sys.argv[2]))
