"""python -m benchmarks.clients.streams JSON: a bare client. It prints each stream's first byte and tokens/s."""

import asyncio
import json
import sys
import time

import aiohttp

ROUNDS = 8
TOOL_SECONDS = 0.04
"""Between one answer and the next request. No agent that was tried is quicker."""


async def one_stream(session: aiohttp.ClientSession, url: str, body: bytes) -> list[tuple[float, float, float, str]]:
    """For each request: seconds to the first byte, when the first token and the last one came, and the stream's id."""
    found = []
    for _ in range(ROUNDS):
        await asyncio.sleep(TOOL_SECONDS)
        started, stamps, data = time.perf_counter(), [], b""
        async with session.post(url, data=body) as response:
            first_byte = time.perf_counter() - started
            async for chunk in response.content.iter_any():
                data += chunk
                if b"xxxx" in chunk:
                    stamps.append(time.perf_counter())
        found.append((first_byte, stamps[0], stamps[-1], data.decode()))
    return found[1:]  # the first opens the connections


async def main(urls: list[str], model: str) -> None:
    async with aiohttp.ClientSession() as session:
        history = [{"role": "user", "content": "word " * 10_000}]
        body = json.dumps({"model": model, "stream": True, "messages": history}).encode()
        print(json.dumps(await asyncio.gather(*(one_stream(session, url, body) for url in urls))))


asyncio.run(main(*json.loads(sys.argv[1])))
