"""Tasks from published sets: HumanEval's JSONL, and Exercism exercises as Aider's polyglot benchmark lays them out."""

import gzip
import io
import json
import re
import zlib
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from harness.config.parsing import decode, read_text
from harness.errors import UsageError
from harness.sandbox import on_every_core, open_sandbox
from harness.suite import files_in, load_task
from harness.taskgen.staging import Attempt, drafts_folder, slug, toml_lines, write_files
from harness.text import excerpt
from harness.verify import check_task

MAX_JSONL_BYTES = 50_000_000
_HUMANEVAL_FIELDS = ("task_id", "prompt", "entry_point", "canonical_solution", "test")


@dataclass(frozen=True)
class Draft:
    source: str
    name: str
    files: dict[str, str | bytes]
    problem: str = ""


def import_tasks(source: Path, out: Path, limit: int | None, sandbox_choice: str) -> Iterator[Attempt]:
    drafts = list(_exercises(source) if source.is_dir() else _humaneval(source))
    sandbox = open_sandbox(sandbox_choice, [out, source])

    def try_draft(draft: Draft) -> Attempt:
        if draft.problem:
            return Attempt(draft.source, reason="is not complete", detail=draft.problem)
        if (out / draft.name).exists():
            return Attempt(draft.source, reason="is already there")
        write_files(aside / draft.name, draft.files)
        try:
            problem = check_task(load_task(aside / draft.name), sandbox).problem
        except UsageError as error:
            problem = str(error).partition(": ")[2]
        if problem:
            return Attempt(draft.source, reason="does not verify", detail=excerpt(problem.partition(". ")[0]))
        return Attempt(draft.source, draft.name)

    written = 0
    with drafts_folder(out) as aside, closing(on_every_core(try_draft, drafts, sandbox)) as attempts:
        for draft, attempt in attempts:
            if attempt.task:
                (aside / draft.name).rename(out / draft.name)
                written += 1
            yield attempt
            if written == limit:
                return


def _humaneval(path: Path) -> Iterator[Draft]:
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
        if missing := [key for key in _HUMANEVAL_FIELDS if not (isinstance(row.get(key), str) and row[key].strip())]:
            raise UsageError(f"{path}: line {number} has no text for {', '.join(missing)}. Is this HumanEval's JSONL?")
        if not row["entry_point"].isidentifier():
            raise UsageError(f"{path}: on line {number}, entry_point is not the name of a function. Correct it.")
        name = re.sub(r"\d+$", lambda digits: digits[0].zfill(3), slug(row["task_id"], 80)) or f"line-{number}"
        if lines.setdefault(name, number) != number:
            raise UsageError(f"{path}: lines {lines[name]} and {number} have the same task_id. Remove one.")
        yield Draft(row["task_id"], name, _humaneval_files(row))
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


def _humaneval_files(row: dict[str, Any]) -> dict[str, str | bytes]:
    prompt, body, function = row["prompt"], row["canonical_solution"], row["entry_point"]
    indent = next(line[: len(line) - len(line.lstrip())] for line in body.split("\n") if line.strip())
    stub = f"{prompt.rstrip()}\n{indent}raise NotImplementedError\n"
    # Some checks use the prompt's helper functions, and get their own copy, which the model cannot change.
    test = (
        f"{stub}\n\nimport random\n\nfrom solution import {function}\n\n{row['test']}\n\n"
        f"def test_solution():\n    random.seed(0)\n    check({function})\n"
    )
    return {
        "task.toml": toml_lines({"kind": "feature", "hand_minutes": 5, "tags": ["humaneval"]}),
        "instruction.md": f"Complete the function `{function}` in solution.py, as its docstring describes.\n",
        "workspace/solution.py": stub,
        "solution/solution.py": prompt + body,
        "tests/test_solution.py": test,
    }


def _exercises(folder: Path) -> Iterator[Draft]:
    names: set[str] = set()
    for meta in sorted(folder.glob("**/.meta")):
        if any(meta.parent.glob("*.py")):  # the benchmark has five other languages beside Python
            source, name = meta.parent.resolve().name, slug(meta.parent.resolve().name, 80)
            try:
                if name in names or not name:
                    raise ValueError("another exercise has the same name")
                names.add(name)
                yield Draft(source, name, _exercise_files(meta.parent))
            except (UsageError, OSError, ValueError, LookupError, TypeError, AttributeError) as error:
                yield Draft(source, name, {}, str(error))
    if not names:
        raise UsageError(f"{folder}: holds no Python exercises. Each is a folder with .meta, .docs and a test file.")


def _exercise_files(folder: Path) -> dict[str, str | bytes]:
    found = {name: path for name, path in files_in(folder).items() if not path.is_symlink()}
    roles = json.loads(read_text(found[".meta/config.json"])).get("files", {}) if ".meta/config.json" in found else {}
    visible = [name for name in found if not name.startswith(".")]
    tests = {*roles.get("test", ()), *(name for name in visible if re.search(r"_test\.py$|^test_", name))}
    stubs = roles.get("solution") or [name for name in visible if name.endswith(".py") and name not in tests]
    examples = roles.get("example") or roles.get("exemplar") or [".meta/example.py"]
    pages = [f".docs/{page}.md" for page in ("introduction", "instructions", "instructions.append")]
    if missing := [name for name in (*tests, *stubs, *examples, pages[1]) if name not in found]:
        raise ValueError(f"it has no {missing[0]}")
    text = "\n\n".join(read_text(found[page]).strip() for page in pages if page in found)
    closing_words = f"Write your solution in {', '.join(stubs)}. Keep its names, and use only the standard library."
    return {
        "task.toml": toml_lines({"kind": "feature", "hand_minutes": 30, "tags": ["exercism"]}),
        "instruction.md": f"{text}\n\n{closing_words}\n",
        **{f"workspace/{name}": found[name].read_bytes() for name in visible if name not in tests},
        **{f"solution/{stub}": found[example].read_bytes() for stub, example in zip(stubs, examples, strict=False)},
        **{f"tests/{name}": found[name].read_bytes() for name in tests},
    }
