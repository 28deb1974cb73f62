"""One task."""

import hashlib
import json
import os
import unicodedata
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path, PurePosixPath
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, Field, field_validator, model_validator

from harness.config.parsing import Settings, read_text, read_toml
from harness.errors import UsageError
from harness.records import TaskInfo
from harness.suite.trees import content, files_in, lay_over, remove_within

PARTS = ("task.toml", "instruction.md", "expected.json", "workspace", "solution", "tests", "wrong")
_digests: dict[tuple[int, ...], bytes] = {}


def _inside(text: str) -> str:
    path = PurePosixPath(text)
    if path.is_absolute() or ".." in path.parts or "\0" in text or not text:
        raise ValueError("it should be a path inside the workspace, relative to its root.")
    return str(path)


Inside = Annotated[str, AfterValidator(_inside)]


class VerifySettings(Settings):
    command: str | None = None
    junit: Inside | None = None
    timeout_seconds: float = Field(60, gt=0)
    tests_at: Inside = "tests"
    """Where in the workspace the hidden tests go. "." lays them over the root."""
    run: list[Inside] = Field(default_factory=list)
    """The files or folders that pytest is given; by default, tests_at."""
    pytest_config: Inside | None = None
    """A file to take pytest's settings from, as the task has it and not as a model left it."""
    python: str | None = None
    import_paths: list[Inside] = Field(default_factory=list)
    packages: list[str] = Field(default_factory=list)
    """These must be imported from the workspace, and installed copies of them are hidden."""

    @model_validator(mode="after")
    def _check(self) -> Self:
        if bool(self.command) != bool(self.junit):
            raise ValueError("`command` and `junit`, the report file that it writes, go together. Set both.")
        if self.junit == "." or not all(name.isidentifier() for name in self.packages):
            raise ValueError("`junit` should name a file, and `packages` top-level Python packages.")
        return self


class TaskSettings(Settings):
    kind: str = Field("other", min_length=1)
    difficulty: Literal["routine", "hard"] = "routine"
    hand_minutes: float | None = Field(None, gt=0, le=1e6)
    tags: list[str] = Field(default_factory=list)
    solution_deletes: list[Inside] = Field(default_factory=list)
    verify: VerifySettings = VerifySettings()

    @field_validator("kind")
    @classmethod
    def _plain(cls, kind: str) -> str:
        return unicodedata.normalize("NFKC", kind).strip().rstrip(".").lower() or "other"


@dataclass(frozen=True)
class Fix:
    """A change to a task's workspace."""

    files: dict[str, Path]
    deletes: tuple[str, ...] = ()

    def apply(self, root: Path) -> None:
        for name in self.deletes:
            if name != ".":
                remove_within(root, name)
        lay_over(root, self.files)


@dataclass(frozen=True)
class Task:
    folder: Path
    settings: TaskSettings
    instruction: str
    expected: frozenset[str] | None
    """From expected.json. Without one, every test that the solution passes."""
    contents: Path
    """The folder that its files are read from: `folder` itself, or a snapshot of it."""

    @property
    def name(self) -> str:
        return self.folder.name

    @property
    def python(self) -> Path | None:
        # Not resolved: a virtual environment's python is a link to the bare one.
        named = self.settings.verify.python
        return Path(os.path.abspath(self.folder / os.path.expanduser(named))) if named else None

    @cached_property
    def workspace(self) -> dict[str, Path]:
        return files_in(self.contents / "workspace")

    @cached_property
    def solution(self) -> Fix:
        return Fix(files_in(self.contents / "solution"), tuple(self.settings.solution_deletes))

    @cached_property
    def tests(self) -> dict[str, Path]:
        """The hidden files, by their place in the workspace."""
        place = PurePosixPath(self.settings.verify.tests_at)
        return {str(place / name): path for name, path in files_in(self.contents / "tests").items()}

    @cached_property
    def wrong_fixes(self) -> dict[str, Fix]:
        return {fix.name: Fix(files_in(fix)) for fix in sorted(self.contents.glob("wrong/*")) if fix.is_dir()}

    @cached_property
    def info(self) -> TaskInfo:
        # Labels and hand_minutes stay out of the hash, as they may be corrected without measuring again. So do
        # defaults, so that a new setting changes no old task's hash, and the interpreter's path on this machine.
        verify = self.settings.verify.model_dump(exclude_defaults=True, exclude={"python", "timeout_seconds"})
        facts = [self.instruction, verify, self.solution.deletes, sorted(self.expected or ())]
        digest = hashlib.sha256(json.dumps(facts, sort_keys=True).encode())
        for part in (self.workspace, self.solution.files, self.tests):
            for name, path in part.items():
                digest.update(os.fsencode(name) + _digest(path))
            digest.update(b"\0")
        labels = self.settings.model_dump(include={"kind", "difficulty", "hand_minutes"})
        return TaskInfo(hash=digest.hexdigest()[:16], **labels)


def _digest(path: Path) -> bytes:
    """Mined tasks share most of their files as hard links, and those are read once."""
    stat = path.lstat()
    key = (stat.st_dev, stat.st_ino, stat.st_size, stat.st_ctime_ns)
    if stat.st_nlink < 2 or key not in _digests:
        digest = hashlib.sha256(content(path)).digest()
        return _digests.setdefault(key, digest) if stat.st_nlink > 1 else digest
    return _digests[key]


def load_task(folder: Path) -> Task:
    for part in ("task.toml", "instruction.md", "tests/"):
        if not ((folder / part).is_dir() if part.endswith("/") else (folder / part).is_file()):
            raise _lacks(folder, part)
    settings = read_toml(folder / "task.toml", TaskSettings)
    task = Task(
        folder, settings, read_text(folder / "instruction.md").strip(), _read_expected(folder / "expected.json"), folder
    )
    if not (folder / "workspace").is_dir():
        raise _lacks(folder, "workspace/")
    if not (folder / "solution").is_dir() and not settings.solution_deletes:
        raise _lacks(folder, "solution/")
    if not task.instruction:
        raise UsageError(f"{folder / 'instruction.md'}: the file is empty. Write what the model should do.")
    if not task.tests:
        raise UsageError(f"{folder / 'tests'}: the folder is empty. Add the hidden tests.")
    return task


def _lacks(folder: Path, part: str) -> UsageError:
    return UsageError(f"{folder}: the task has no {part}. Add it; `breakeven tasks new NAME` shows the layout.")


def _read_expected(path: Path) -> frozenset[str] | None:
    if not os.path.lexists(path):
        return None
    try:
        tests = json.loads(read_text(path, limit=50_000_000))
    except (ValueError, RecursionError):
        tests = None
    if not (tests and isinstance(tests, list) and all(isinstance(test, str) for test in tests)):
        raise UsageError(f"{path}: should be a JSON list of test ids. Mend it, or delete it to expect every test.")
    return frozenset(tests)
