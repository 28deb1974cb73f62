"""The process that `running_mock` starts. It ends when its standard input closes, so it cannot outlive a run."""

import asyncio
import pickle
import sys

from harness.mock.server import Mock, serving


async def main() -> None:
    mock = Mock(*pickle.load(sys.stdin.buffer))
    async with serving(mock, "127.0.0.1", 0) as url:
        print(url, flush=True)
        await asyncio.to_thread(sys.stdin.read)


asyncio.run(main())
