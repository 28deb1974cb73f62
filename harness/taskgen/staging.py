"""A task is written aside and tested there. Only one that holds moves into the user's folder."""

import json
import re
import shutil
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from harness.errors import UsageError

_NOT_FOR_PYTEST = """\
# These tasks hold tests that fail on purpose. This keeps your project's own pytest out of them.
from pathlib import Path

collect_ignore = [task.parent.name for task in Path(__file__).parent.glob("*/task.toml")]
"""


@dataclass(frozen=True)
class Attempt:
    """To make a task from one commit or one published problem."""

    source: str
    task: str | None = None
    """The name of the task that was written."""
    reason: str = ""
    """Why there is none, in words that are the same for every such case."""
    detail: str = ""


@contextmanager
def drafts_folder(out: Path) -> Iterator[Path]:
    """Inside `out`, so that moving a draft there is one step and hard links survive it."""
    try:
        out.mkdir(parents=True, exist_ok=True)
        folder = Path(tempfile.mkdtemp(prefix=".drafts-", dir=out)).resolve()
    except OSError as error:
        raise UsageError(f"{out}: cannot be written ({error.strerror}). Choose another --out.") from None
    try:
        yield folder
    finally:
        shutil.rmtree(folder, ignore_errors=True)
        if any(out.glob("*/task.toml")) and not (out / "conftest.py").exists():
            write_files(out, {"conftest.py": _NOT_FOR_PYTEST})


def write_files(folder: Path, files: Mapping[str, str | bytes]) -> None:
    for name, data in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(data if isinstance(data, bytes) else data.encode(errors="replace"))


def toml_lines(table: Mapping[str, object]) -> str:
    """Strings, numbers and lists of strings; what is empty is left out."""
    lines = (f"{key} = {json.dumps(value, ensure_ascii=False)}\n" for key, value in table.items() if value)
    return "".join(lines).replace("\x7f", "\\u007f")


def slug(text: str, limit: int = 48) -> str:
    return re.sub(r"[^a-z0-9]+", "-", text.lower())[:limit].strip("-")
