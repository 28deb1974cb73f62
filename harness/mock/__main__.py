"""The process that `running_mock` starts. It ends when its standard input closes, so it cannot outlive a run."""

import asyncio
import json
import sys
from pathlib import Path

from harness.config import MockProfile
from harness.mock.server import Mock, serving
from harness.suite import load_task


async def main() -> None:
    settings = json.loads(sys.stdin.readline())
    profiles = {name: MockProfile(**values) for name, values in settings["profiles"].items()}
    mock = Mock(profiles, [load_task(Path(folder)) for folder in settings["tasks"]])
    async with serving(mock, "127.0.0.1", 0) as url:
        print(url, flush=True)
        await asyncio.to_thread(sys.stdin.read)


asyncio.run(main())
