"""A new task is written to a staging folder and tested there. Only one that passes moves to the user's folder."""

import re
import shutil
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import tomlkit

from harness.errors import UsageError

ALREADY_THERE = "is already there"
NO_SOURCE, NO_TEST = "changes no source", "changes no test"
NOT_TRIED = "were not tried"
_NOT_FOR_PYTEST = """\
# These tasks hold tests that fail on purpose. This keeps your project's own pytest out of them.
from pathlib import Path

collect_ignore = [task.parent.name for task in Path(__file__).parent.glob("*/task.toml")]
"""


@dataclass(frozen=True)
class Draft:
    """A task made from a published problem, and not yet verified."""

    source: str
    name: str
    files: dict[str, str | bytes]
    problem: str = ""
    """Why its files could not be made."""


@dataclass(frozen=True)
class Candidate:
    """One commit or published problem that was tried: the task that it gave, or why it gave none."""

    source: str
    task: str | None = None
    """The name of the task that was written."""
    reason: str = ""
    """Why there is none, in words that are the same for every such case."""
    detail: str = ""
    tags: tuple[str, ...] = ()
    """Those that warn of an unfair instruction."""

    @property
    def aside(self) -> str:
        """The detail, to end a line with."""
        return f" ({self.detail})" if self.detail else ""


@contextmanager
def staging_folder(out: Path) -> Iterator[Path]:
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


def dump_toml(settings: Mapping[str, object]) -> str:
    return tomlkit.dumps({key: _laid_out(value) for key, value in settings.items()})


def _laid_out(value: object) -> object:
    """For a person to edit: a script keeps its lines, and a long list has a line for each item."""
    if isinstance(value, Mapping):
        return {key: _laid_out(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        items = tomlkit.array()
        items.extend(map(_laid_out, value))
        return items.multiline(len(items.as_string()) > 80)
    if isinstance(value, str):
        return tomlkit.string(value, multiline="\n" in value and "\r" not in value and value[0] != "\n")
    return value


def slug(text: str, limit: int = 48) -> str:
    return re.sub(r"[^a-z0-9]+", "-", text.lower())[:limit].strip("-")
