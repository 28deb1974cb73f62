"""Draft tasks from HumanEval's JSONL, plain or gzipped."""

import gzip
import io
import json
import re
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from harness.config.parsing import decode
from harness.errors import UsageError
from harness.taskgen.staging import Draft, dump_toml, slug

MAX_JSONL_BYTES = 50_000_000
_FIELDS = ("task_id", "prompt", "entry_point", "canonical_solution", "test")


def read_drafts(path: Path) -> Iterator[Draft]:
    lines: dict[str, int] = {}
    for number, line in enumerate(_read_jsonl(path).split("\n"), 1):
        if not line.strip():
            continue
        try:
            row = json.loads(line)
        except (ValueError, RecursionError):
            raise UsageError(
                f"{path}: line {number} is not JSON. HumanEval has one JSON object on each line."
            ) from None
        row = {key.strip().lower(): value for key, value in row.items()} if isinstance(row, dict) else {}
        if missing := [key for key in _FIELDS if not (isinstance(row.get(key), str) and row[key].strip())]:
            raise UsageError(f"{path}: line {number} has no text for {', '.join(missing)}. Is this HumanEval's JSONL?")
        if not row["entry_point"].isidentifier():
            raise UsageError(f"{path}: on line {number}, entry_point is not the name of a function. Correct it.")
        name = re.sub(r"\d+$", lambda digits: digits[0].zfill(3), slug(row["task_id"], 80)) or f"line-{number}"
        if lines.setdefault(name, number) != number:
            raise UsageError(f"{path}: lines {lines[name]} and {number} have the same task_id. Remove one.")
        yield Draft(row["task_id"], name, _task_files(row))
    if not lines:
        raise UsageError(f"{path}: the file is empty. Name HumanEval's JSONL, or a folder of exercises.")


def _read_jsonl(path: Path) -> str:
    try:
        with path.open("rb") as file:
            data = file.read(MAX_JSONL_BYTES + 1)
        if data.startswith(b"\x1f\x8b"):
            data = gzip.GzipFile(fileobj=io.BytesIO(data)).read(MAX_JSONL_BYTES + 1)
    except (OSError, EOFError, zlib.error) as error:
        raise UsageError(f"{path}: cannot be read ({error}). Check the path, and that the file is whole.") from None
    return decode(data, path, MAX_JSONL_BYTES)


def _task_files(row: dict[str, Any]) -> dict[str, str | bytes]:
    prompt, body, function = row["prompt"], row["canonical_solution"], row["entry_point"]
    indent = next(line[: len(line) - len(line.lstrip())] for line in body.split("\n") if line.strip())
    stub = f"{prompt.rstrip()}\n{indent}raise NotImplementedError\n"
    # Some checks use the prompt's helper functions, and get their own copy, which the model cannot change.
    test = (
        f"{stub}\n\nimport random\n\nfrom solution import {function}\n\n{row['test']}\n\n"
        f"def test_solution():\n    random.seed(0)\n    check({function})\n"
    )
    return {
        "task.toml": dump_toml({"kind": "feature", "hand_minutes": 5, "tags": ["humaneval"]}),
        "instruction.md": f"Complete the function `{function}` in solution.py, as its docstring describes.\n",
        "workspace/solution.py": stub,
        "solution/solution.py": prompt + body,
        "tests/test_solution.py": test,
    }
