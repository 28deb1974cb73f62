"""What the recording proxy adds, for a client in another process, against the same client with no proxy."""

import asyncio
import json
import re
import socket
import statistics
import sys
import urllib.request
from collections.abc import Iterator
from contextlib import AsyncExitStack
from typing import Any

from harness.config import Config
from harness.endpoints.transport.http import PATHS
from harness.proxy import Proxy, Relay
from harness.records import Request, Turn
from harness.runner.endpoints import connected

MODEL = "rate=1000_tokens=500_turns=1_commands=0"


class Listener:
    """An episode with no limits."""

    seconds_left = 600.0
    needs_earlier_turns = False

    def __init__(self) -> None:
        self.turns: list[Turn] = []

    def charge(self, request: Request) -> None:
        assert isinstance(request, Turn), request
        self.turns.append(request)

    async def permit(self, relay: Relay) -> None: ...

    def arrived(self, relay: Relay) -> None: ...

    def ended(self, relay: Relay) -> None: ...

    def refused(self, reason: str) -> None:
        raise RuntimeError(reason)

    def stop(self, cause: Exception) -> None:
        raise cause


def proxy_rows(url: str) -> Iterator[list[str]]:
    yield ["Streams", "API", "First byte, direct", "Added", "Tokens/s as the agent sees it", "Tokens/s as recorded"]
    for streams, api in [(4, "openai-chat"), *((16, api) for api in PATHS)]:
        yield [str(streams), *asyncio.run(_row(url, api, streams))]


async def _row(url: str, api: str, streams: int) -> list[str]:
    config = Config.model_validate({"configs": {"it": {"api": api, "model": MODEL, "base_url": f"{url}/v1"}}})
    route, listener = "/v1" + PATHS[api].removeprefix("/v1"), Listener()
    direct = await _client([url + route] * streams)
    async with connected(config, {"it": {}}, []) as endpoints, AsyncExitStack() as stack:
        sockets = [socket.create_server(("127.0.0.1", 0)) for _ in range(streams)]
        for one in sockets:
            await stack.enter_async_context(Proxy(endpoints["it"], {}, listener).serving(one))
        proxied = await _client([f"http://127.0.0.1:{one.getsockname()[1]}{route}" for one in sockets])
    with urllib.request.urlopen(f"{url}/truth") as response:
        truth = json.load(response)

    def sent(text: str | None) -> Any:
        return truth[re.findall(r"(?<!\d)\d{8}(?!\d)", text or "")[0]]

    seen = [(sent(data)["last"] - sent(data)["first"]) / (last - first) for _, first, last, data in proxied]
    recorded = [(turn.tokens_per_second or 0) / sent(turn.request_id)["rate"] for turn in listener.turns]
    before, after = (1000 * statistics.median(one[0] for one in side) for side in (direct, proxied))
    errors = (f"{statistics.median(ratios) - 1:+.2%}" for ratios in (seen, recorded))
    return [api, f"{before:.1f} ms", f"{after - before:.1f} ms", *errors]


async def _client(urls: list[str]) -> list[Any]:
    command = sys.executable, "-m", "benchmarks.clients.streams", json.dumps([urls, MODEL])
    output, _ = await (await asyncio.create_subprocess_exec(*command, stdout=asyncio.subprocess.PIPE)).communicate()
    return [request for stream in json.loads(output) for request in stream]
