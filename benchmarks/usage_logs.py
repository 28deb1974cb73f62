"""The time and peak memory of `breakeven usage` on made-up logs, a quarter from each agent.

    uv run python benchmarks/usage_logs.py [MEGABYTES]

Sessions have 10 prompts of 8 requests, over 90 days. Rows are short, which is the harder case for a given size.
"""

import os
import random
import sqlite3
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import closing
from datetime import UTC, datetime
from itertools import count
from pathlib import Path
from typing import Any, NamedTuple

import orjson

Row = dict[str, Any]
PROMPTS, REQUESTS, OUTPUT_TOKENS = 10, 8, 300
TEXT = 'A line of "made-up" code.\n' * 15
RESULT = TEXT * 5


class Step(NamedTuple):
    """A request of 5 s, and then its tool for 3 s."""

    id: str
    at: float
    cached: int
    is_first: bool
    is_last: bool


def steps(session: int) -> Iterator[Step]:
    rng = random.Random(session)
    start = 1_790_000_000 + rng.uniform(0, 90 * 86_400)
    for number in range(PROMPTS * REQUESTS):
        prompt, request = divmod(number, REQUESTS)
        at = start + 120 * prompt + 8 * request
        yield Step(f"{session:012}{number:012}", at, rng.randrange(300_000), request == 0, request == REQUESTS - 1)


def stamped(kind: str, at: float, **fields: Any) -> Row:
    return {"type": kind, "timestamp": datetime.fromtimestamp(at, UTC).isoformat(), **fields}


def claude_code(session: int) -> Iterator[Row]:
    for step in steps(session):
        common = {"sessionId": str(session), "uuid": step.id}
        content = TEXT if step.is_first else [{"type": "tool_result", "content": RESULT}]
        yield stamped("user", step.at, **common, message={"content": content})
        usage = {"input_tokens": 900, "cache_read_input_tokens": step.cached, "output_tokens": OUTPUT_TOKENS}
        for block in ("thinking", "text" if step.is_last else "tool_use"):
            message = {"id": step.id, "model": "claude-opus-5-5", "content": [{"type": block, "text": TEXT}]}
            yield stamped("assistant", step.at + 5, **common, message={**message, "usage": usage})


def codex(session: int) -> Iterator[Row]:
    for number, step in enumerate(steps(session)):
        if not number:
            yield stamped("session_meta", step.at, payload={"id": str(session), "source": "cli"})
        if step.is_first:
            yield stamped("event_msg", step.at, payload={"type": "task_started", "turn_id": step.id})
            yield stamped("turn_context", step.at, payload={"model": "gpt-5.5"})
            yield stamped("event_msg", step.at, payload={"type": "user_message", "message": TEXT})
        else:
            yield stamped("response_item", step.at, payload={"type": "function_call_output", "output": RESULT})
        for kind in ("reasoning", "message" if step.is_last else "function_call"):
            yield stamped("response_item", step.at + 5, payload={"type": kind, "role": "assistant", "content": TEXT})
        usage = {"input_tokens": step.cached + 900, "cached_input_tokens": step.cached, "output_tokens": OUTPUT_TOKENS}
        yield stamped("token_usage_record", step.at + 5, payload={"response_id": step.id, "usage": usage})
        if step.is_last:
            yield stamped("event_msg", step.at + 5, payload={"type": "task_complete"})


def pi(session: int) -> Iterator[Row]:
    for step in steps(session):
        given = {"role": "user", "content": TEXT} if step.is_first else {"role": "toolResult", "content": RESULT}
        yield stamped("message", step.at, id=step.id, parentId=None, message=given)
        answer = {
            "role": "assistant",
            "content": TEXT * 2,
            "model": "made-up",
            "timestamp": step.at * 1000,
            "usage": {"input": 900, "cacheRead": step.cached, "output": OUTPUT_TOKENS, "cost": {"total": 0.01}},
            "stopReason": "stop" if step.is_last else "toolUse",
        }
        yield stamped("message", step.at + 5, id=step.id, parentId=None, message=answer)


def opencode(session: int) -> Iterator[tuple[str, str, Row]]:
    """A table, a message's id and the data."""
    for step in steps(session):
        at = step.at * 1000
        if step.is_first:
            yield "message", f"u{step.id}", {"role": "user", "time": {"created": at - 1}}
            yield "part", f"u{step.id}", {"type": "text", "text": TEXT}
        answer = {
            "role": "assistant",
            "modelID": "made-up",
            "providerID": "made-up",
            "cost": 0.01,
            "time": {"created": at, "completed": at + (5000 if step.is_last else 8000)},
            "tokens": {"input": 900, "output": OUTPUT_TOKENS, "cache": {"read": step.cached}},
            "finish": "stop" if step.is_last else "tool-calls",
        }
        yield "message", step.id, answer
        yield "part", step.id, {"type": "step-start"}
        yield "part", step.id, {"type": "text", "text": TEXT * 2, "time": {"start": at}}
        if not step.is_last:
            yield "part", step.id, {"type": "tool", "state": {"output": RESULT, "time": {"start": at + 5000}}}


def write_lines(folder: Path, rows: Callable[[int], Iterator[Row]], size: float, sessions: Iterator[int]) -> None:
    while size > 0:
        session = next(sessions)
        size -= (folder / f"{session}.jsonl").write_bytes(b"".join(orjson.dumps(row) + b"\n" for row in rows(session)))


def write_database(path: Path, size: float, sessions: Iterator[int]) -> None:
    with closing(sqlite3.connect(path)) as database, database:
        database.execute("CREATE TABLE session (id, parent_id, permission)")
        database.execute("CREATE TABLE message (id, session_id, data)")
        database.execute("CREATE TABLE part (message_id, session_id, data)")
        while path.stat().st_size < size:
            session = next(sessions)
            database.execute("INSERT INTO session VALUES (?, NULL, NULL)", [str(session)])
            for table, message, data in opencode(session):
                database.execute(
                    f"INSERT INTO {table} VALUES (?, ?, ?)", [message, str(session), orjson.dumps(data).decode()]
                )


def main() -> None:
    share, sessions = float(sys.argv[1] if sys.argv[1:] else 1000) * 1e6 / 4, count()
    with tempfile.TemporaryDirectory() as scratch:
        (logs := Path(scratch, "logs")).mkdir()
        for rows in (claude_code, codex, pi):
            write_lines(logs, rows, share, sessions)
        write_database(logs / "opencode.db", share, sessions)
        size, start = sum(path.stat().st_size for path in logs.iterdir()), time.perf_counter()
        command = [sys.executable, "-m", "harness", "usage", str(logs), "--out", scratch]
        _, _, used = os.wait4(subprocess.Popen(command, stdout=subprocess.DEVNULL).pid, 0)
        seconds = time.perf_counter() - start
        total = orjson.loads(Path(scratch, "usage.json").read_bytes())["total"]
    requests = next(sessions) * PROMPTS * REQUESTS
    found = (total["prompts"] * REQUESTS, total["output_tokens"] / OUTPUT_TOKENS, round(total["model_seconds"] / 5))
    if found != (requests,) * 3:
        sys.exit(f"Wrong totals: {found} from {requests} requests.")
    print(
        f"{size / 1e6:,.0f} MB, {requests:,} requests: {seconds:.1f} s, {used.ru_utime + used.ru_stime:.1f} s of CPU, "
        f"{used.ru_maxrss * 1024 / 1e6:.0f} MB at the peak. Load: {os.getloadavg()[0]:.1f}."
    )


if __name__ == "__main__":
    main()
