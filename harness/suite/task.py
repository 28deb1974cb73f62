"""One task."""

import hashlib
import json
import os
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path, PurePosixPath

from harness.config.parsing import read_text, read_toml
from harness.errors import UsageError
from harness.records import TaskInfo
from harness.suite.patches import read_patch
from harness.suite.settings import TaskSettings
from harness.suite.trees import Tree, content, files_in

PARTS = (
    "task.toml",
    "instruction.md",
    "expected.json",
    "workspace",
    "solution",
    "tests",
    "wrong",
    "solution.patch",
    "tests.patch",
)
LARGE_FILES = 500
_linked_digests: dict[tuple[int, ...], bytes] = {}


@dataclass(frozen=True)
class Fix:
    """A change to a task's workspace."""

    files: dict[str, Path]
    deletes: tuple[str, ...] = ()


@dataclass(frozen=True)
class Environment:
    """A task's files after its `setup`, and what that installed. It lives in the cache."""

    key: str
    workspace: Path
    prefix: Path | None = None
    """Where its packages are installed. None for a task that has only a [source]."""
    has_python: bool = False
    toolchain: Path | None = None
    readable: tuple[Path, ...] = ()
    built_in: Path | None = None
    """Where the sandbox has no fixed paths, the folder that `setup` ran in."""
    relocated: tuple[str, ...] = ()
    """The files that name that folder, relative to it."""


@dataclass(frozen=True)
class Task:
    """One with a [source] or an [environment] has its `workspace`, `solution` and `tests` only once it is built."""

    folder: Path
    settings: TaskSettings
    instruction: str
    expected: frozenset[str] | None
    """From expected.json. Without one, every test that the solution passes."""
    contents: Path
    """The folder that its files are read from: `folder` itself, or a snapshot of it."""
    environment: Environment | None = None
    patched: Mapping[str, Fix] = field(default_factory=dict)
    """What each patch does to the built workspace, by the patch's name without `.patch`."""

    @property
    def name(self) -> str:
        return self.folder.name

    @property
    def needs_building(self) -> bool:
        return self.environment is None and bool(self.settings.source or self.settings.environment.needs_building)

    @property
    def python(self) -> Path | None:
        # Not resolved: a virtual environment's python is a link to the bare one.
        named = self.settings.verify.python
        return Path(os.path.abspath(self.folder / os.path.expanduser(named))) if named else None

    @property
    def local_repository(self) -> Path | None:
        source = self.settings.source
        return (self.folder / os.path.expanduser(source.repo)).resolve() if source and not source.is_url else None

    @cached_property
    def workspace(self) -> Tree:
        return Tree(self.environment.workspace if self.environment else self.contents / "workspace")

    @cached_property
    def is_large(self) -> bool:
        """Whether episodes should share its files. They can only where nothing edits those: a cache or a snapshot."""
        return self.environment is not None or (self.contents != self.folder and len(self.workspace) >= LARGE_FILES)

    @cached_property
    def patches(self) -> dict[str, Path]:
        if not self.settings.source:
            return {}
        paths = [self.contents / "solution.patch", self.contents / "tests.patch", *self.contents.glob("wrong/*.patch")]
        names = {path.relative_to(self.contents).with_suffix("").as_posix(): path for path in paths if path.is_file()}
        return dict(sorted(names.items()))

    @cached_property
    def solution(self) -> Fix:
        fix = self.patched.get("solution") or Fix(files_in(self.contents / "solution"))
        return Fix(fix.files, (*fix.deletes, *self.settings.solution_deletes))

    @cached_property
    def tests(self) -> dict[str, Path]:
        """The hidden files, by their place in the workspace."""
        return self.patched["tests"].files if "tests" in self.patched else self._tests_folder

    @cached_property
    def _tests_folder(self) -> dict[str, Path]:
        place = PurePosixPath(self.settings.verify.tests_at)
        return {str(place / name): path for name, path in files_in(self.contents / "tests").items()}

    @cached_property
    def wrong_fixes(self) -> dict[str, Fix]:
        folders = {fix.name: Fix(files_in(fix)) for fix in sorted(self.contents.glob("wrong/*")) if fix.is_dir()}
        patches = {name.removeprefix("wrong/"): fix for name, fix in self.patched.items() if name.startswith("wrong/")}
        return folders | patches

    @cached_property
    def info(self) -> TaskInfo:
        # Labels and hand_minutes stay out of the hash, as they may be corrected without measuring again. So do
        # defaults, so that a new setting changes no old task's hash, and paths on this machine.
        settings = self.settings
        verify = settings.verify.model_dump(exclude_defaults=True, exclude={"python", "timeout_seconds"})
        facts: list[object] = [self.instruction, verify, settings.solution_deletes, sorted(self.expected or ())]
        limits = {"memory_gb", "setup_timeout_seconds"}
        environment = settings.environment.model_dump(exclude_defaults=True, exclude=limits)
        if settings.source or environment:
            patches = {
                name: hashlib.sha256(read_patch(path)).hexdigest()
                for name, path in self.patches.items()
                if "/" not in name
            }
            facts += [settings.source and settings.source.commit, environment, patches]
        digest = hashlib.sha256(json.dumps(facts, sort_keys=True).encode())
        for part in (files_in(self.contents / "workspace"), files_in(self.contents / "solution"), self._tests_folder):
            for name, path in part.items():
                digest.update(os.fsencode(name) + _digest(path))
            digest.update(b"\0")
        labels = settings.model_dump(include={"kind", "difficulty", "hand_minutes"})
        return TaskInfo(hash=digest.hexdigest()[:16], **labels)


def _digest(path: Path) -> bytes:
    """Mined tasks share most of their files as hard links, and those are read once."""
    stat = path.lstat()
    key = (stat.st_dev, stat.st_ino, stat.st_size, stat.st_ctime_ns)
    digests = _linked_digests if stat.st_nlink > 1 else {}
    if key not in digests:
        digests[key] = hashlib.sha256(content(path)).digest()
    return digests[key]


def load_task(folder: Path) -> Task:
    for part in ("task.toml", "instruction.md"):
        if not (folder / part).is_file():
            raise _lacks(folder, part)
    settings = read_toml(folder / "task.toml", TaskSettings)
    instruction = read_text(folder / "instruction.md").strip()
    task = Task(folder, settings, instruction, _read_expected(folder / "expected.json"), folder)
    _check_parts(task)
    if not task.instruction:
        raise UsageError(f"{folder / 'instruction.md'}: the file is empty. Write what the model should do.")
    if not task.tests and "tests" not in task.patches:
        raise UsageError(f"{folder / 'tests'}: the folder is empty. Add the hidden tests.")
    return task


def _check_parts(task: Task) -> None:
    folder, source = task.folder, task.settings.source
    if source and (folder / "workspace").exists():
        raise UsageError(f"{folder}: has both workspace/ and a [source] in task.toml. Remove one.")
    if not source and not (folder / "workspace").is_dir():
        raise _lacks(folder, "workspace/")
    for part in ("tests", "solution"):
        has_folder, has_patch = (folder / part).is_dir(), part in task.patches
        if has_folder and has_patch:
            raise UsageError(f"{folder}: has both {part}/ and {part}.patch. Remove one.")
        if not (has_folder or has_patch or (part == "solution" and task.settings.solution_deletes)):
            raise _lacks(folder, f"{part}/ or {part}.patch" if source else f"{part}/")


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
