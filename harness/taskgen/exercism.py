"""Draft tasks from Exercism's Python exercises, as Aider's polyglot benchmark lays them out."""

import json
import re
from collections.abc import Iterator
from pathlib import Path

from harness.config.parsing import read_text
from harness.errors import UsageError
from harness.suite import files_in
from harness.taskgen.staging import Draft, dump_toml, slug


def read_drafts(folder: Path) -> Iterator[Draft]:
    names: set[str] = set()
    for meta in sorted(folder.glob("**/.meta")):
        if any(meta.parent.glob("*.py")):  # the benchmark has five other languages beside Python
            source = meta.parent.resolve().name
            name = slug(source, 80)
            try:
                if name in names or not name:
                    raise ValueError("another exercise has the same name")
                names.add(name)
                yield Draft(source, name, _task_files(meta.parent))
            except (UsageError, OSError, ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
                yield Draft(source, name, {}, str(error))
    if not names:
        raise UsageError(f"{folder}: holds no Python exercises. Each is a folder with .meta, .docs and a test file.")


def _task_files(folder: Path) -> dict[str, str | bytes]:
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
        "task.toml": dump_toml({"kind": "feature", "hand_minutes": 30, "tags": ["exercism"]}),
        "instruction.md": f"{text}\n\n{closing_words}\n",
        **{f"workspace/{name}": found[name].read_bytes() for name in visible if name not in tests},
        **{f"solution/{stub}": found[example].read_bytes() for stub, example in zip(stubs, examples, strict=False)},
        **{f"tests/{name}": found[name].read_bytes() for name in tests},
    }
