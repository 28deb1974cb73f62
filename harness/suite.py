"""Tasks on disk: finding, loading and hashing them."""

import hashlib
import os
import shutil
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path, PurePosixPath
from typing import Literal, Self

from pydantic import Field, field_validator, model_validator

from harness.bundled import bundled
from harness.errors import UsageError, suggest
from harness.records import TaskInfo
from harness.userfiles import Settings, read_text, read_toml

# Left behind by Python, pip, git and file browsers; no part of a task or of a model's work.
LITTER = frozenset({"__pycache__", ".pytest_cache", ".git", ".DS_Store"})


class VerifySettings(Settings):
    command: str | None = None
    junit: str | None = None
    timeout_seconds: float = Field(60, gt=0)

    @model_validator(mode="after")
    def _check(self) -> Self:
        if bool(self.command) != bool(self.junit):
            raise ValueError("`command` and `junit`, the report file that it writes, go together. Set both.")
        if self.junit and (PurePosixPath(self.junit).is_absolute() or ".." in PurePosixPath(self.junit).parts):
            raise ValueError("`junit` should be a path inside the workspace, such as report.xml.")
        return self


class TaskSettings(Settings):
    kind: str = Field("other", min_length=1)
    difficulty: Literal["routine", "hard"] = "routine"
    hand_minutes: float | None = Field(None, gt=0, le=1e6)
    tags: list[str] = Field(default_factory=list)
    verify: VerifySettings = VerifySettings()

    @field_validator("kind")
    @classmethod
    def _lower(cls, kind: str) -> str:
        return kind.strip().lower()


@dataclass(frozen=True)
class Task:
    folder: Path
    settings: TaskSettings
    instruction: str

    @property
    def name(self) -> str:
        return self.folder.name

    @cached_property
    def workspace(self) -> dict[str, Path]:
        return files_in(self.folder / "workspace")

    @cached_property
    def solution(self) -> dict[str, Path]:
        return files_in(self.folder / "solution")

    @cached_property
    def tests(self) -> dict[str, Path]:
        """The hidden files, by their place in the workspace."""
        return {f"tests/{name}": path for name, path in files_in(self.folder / "tests").items()}

    @cached_property
    def wrong_fixes(self) -> dict[str, dict[str, Path]]:
        return {fix.name: files_in(fix) for fix in sorted(self.folder.glob("wrong/*")) if fix.is_dir()}

    @cached_property
    def info(self) -> TaskInfo:
        # Labels and hand_minutes stay out of the hash: they may be corrected without measuring again.
        digest = hashlib.sha256(repr((self.instruction, self.settings.verify.command)).encode())
        for part in (self.workspace, self.solution, self.tests):
            for name, path in part.items():
                digest.update(os.fsencode(name) + hashlib.sha256(content(path)).digest())
            digest.update(b"\0")
        labels = self.settings.model_dump(include={"kind", "difficulty", "hand_minutes"})
        return TaskInfo(hash=digest.hexdigest()[:16], **labels)


def files_in(folder: Path) -> dict[str, Path]:
    """Regular files and symlinks by relative name, sorted. Links are never followed."""
    found, pending = {}, [(str(folder), "")]
    while pending:
        directory, prefix = pending.pop()
        try:
            entries = list(os.scandir(directory))
        except OSError:
            continue
        for entry in entries:
            if entry.name in LITTER:
                continue
            if entry.is_dir(follow_symlinks=False):
                pending.append((entry.path, f"{prefix}{entry.name}/"))
            elif entry.is_symlink() or entry.is_file():
                found[prefix + entry.name] = Path(entry.path)
    return dict(sorted(found.items()))


def content(path: Path) -> bytes:
    return os.fsencode(f"link to {os.readlink(path)}\n") if path.is_symlink() else path.read_bytes()


def lay_over(root: Path, files: dict[str, Path]) -> None:
    """Copy files into root. Whatever is in the way is removed, so that no link leads a write elsewhere."""
    for name, source in files.items():
        target = root
        *folders, leaf = name.split("/")
        for folder in folders:
            target /= folder
            if target.is_symlink() or not target.is_dir():
                target.unlink(missing_ok=True)
                target.mkdir()
        remove(target := target / leaf)
        shutil.copyfile(source, target, follow_symlinks=False)
        if not source.is_symlink() and source.stat().st_mode & 0o100:
            target.chmod(0o755)


def remove(path: Path) -> None:
    if path.is_dir() and not path.is_symlink():
        shutil.rmtree(path)
    else:
        path.unlink(missing_ok=True)


def load_task(folder: Path) -> Task:
    for part in ("task.toml", "instruction.md", "workspace/", "solution/", "tests/"):
        if not ((folder / part).is_dir() if part.endswith("/") else (folder / part).is_file()):
            raise UsageError(f"{folder}: the task has no {part}. Add it; `breakeven tasks new NAME` shows the layout.")
    settings = read_toml(folder / "task.toml", TaskSettings)
    task = Task(folder, settings, read_text(folder / "instruction.md").strip())
    if not task.instruction:
        raise UsageError(f"{folder / 'instruction.md'}: the file is empty. Write what the model should do.")
    if not task.tests:
        raise UsageError(f"{folder / 'tests'}: the folder is empty. Add the hidden tests.")
    return task


def task_folders(sources: Iterable[str], base: Path) -> list[Path]:
    """Each source is "builtin", "builtin/NAME", one task's folder or a folder of tasks."""
    found: dict[str, Path] = {}
    for source in sources:
        for folder in _folders_of(source, base):
            if found.setdefault(folder.name, folder) != folder:
                raise UsageError(f"Two tasks are named `{folder.name}`: {found[folder.name]} and {folder}. Rename one.")
    return list(found.values())


def load_suite(sources: Iterable[str], base: Path) -> list[Task]:
    return [load_task(folder) for folder in task_folders(sources, base)]


def _folders_of(source: str, base: Path) -> list[Path]:
    head, _, name = source.partition("/")
    if head.lower() == "builtin":
        folder = bundled("tasks") / name
        if not folder.is_dir():
            names = sorted(path.name for path in bundled("tasks").iterdir())
            raise UsageError(f"There is no built-in task `{name}`. {suggest(name, names)}")
    else:
        folder = (base / Path(source).expanduser()).resolve()
        if not folder.is_dir():
            raise UsageError(f'{folder}: no such folder. Name a task, a folder of tasks, "builtin" or "builtin/NAME".')
    if _looks_like_task(folder):
        return [folder]
    folders = [child for child in sorted(folder.iterdir()) if _looks_like_task(child)]
    if not folders:
        raise UsageError(f"{folder}: holds no tasks. `breakeven tasks new NAME` writes one.")
    return folders


def _looks_like_task(folder: Path) -> bool:
    # Any one part is enough: a task that lost a file must be reported, not silently left out of the suite.
    return any((folder / part).exists() for part in ("task.toml", "instruction.md", "workspace", "solution"))
