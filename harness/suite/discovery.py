"""From what a config or a command names to a list of tasks."""

from collections.abc import Iterable
from fnmatch import fnmatchcase
from pathlib import Path

from harness.bundled import bundled
from harness.config import Selection
from harness.errors import UsageError, suggest
from harness.suite.task import Task, load_task


def load_suite(sources: Iterable[str], base: Path, selection: Selection | None = None) -> list[Task]:
    """Each source is "builtin", "builtin/NAME", "smoke", one task's folder or a folder of tasks."""
    found: dict[str, Task] = {}
    for source in sources:
        if source.lower() == "smoke":
            tasks = load_suite(["builtin"], base, Selection(tag=["smoke"]))
        else:
            tasks = [load_task(folder) for folder in _folders_of(source, base)]
        for task in tasks:
            if (other := found.setdefault(task.name, task)).folder != task.folder:
                raise UsageError(f"Two tasks are named `{task.name}`: {other.folder} and {task.folder}. Rename one.")
    return _selected(list(found.values()), selection or Selection())


def _selected(tasks: list[Task], selection: Selection) -> list[Task]:
    chosen = [task for task in tasks if not _matches(_labels(task, "tag"), selection.not_tag)]
    for key in ("name", "kind", "difficulty", "tag"):
        known = sorted({label for task in tasks for label in _labels(task, key)})
        patterns = getattr(selection, key)
        # One mistyped name among several would otherwise shrink the suite unnoticed.
        if unused := [pattern for pattern in patterns if not _matches(known, [pattern])]:
            raise UsageError(
                f"No task has the {key} `{unused[0]}`. {suggest(unused[0], known) if known else ''}".strip()
            )
        chosen = [task for task in chosen if not patterns or _matches(_labels(task, key), patterns)]
    if not chosen:
        raise UsageError("No task matches all of the selection. `breakeven tasks list` shows what there is.")
    return chosen


def _labels(task: Task, key: str) -> list[str]:
    return task.settings.tags if key == "tag" else [task.name if key == "name" else getattr(task.settings, key)]


def _matches(labels: list[str], patterns: list[str]) -> bool:
    return any(fnmatchcase(label.lower(), pattern.lower()) for label in labels for pattern in patterns)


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
    folders = [child for child in sorted(folder.iterdir()) if _looks_like_task(child) and child.name[0] != "."]
    if not folders:
        raise UsageError(f"{folder}: holds no tasks. `breakeven tasks new NAME` writes one.")
    return folders


def _looks_like_task(folder: Path) -> bool:
    # Any one part is enough: a task that lost a file must be reported, not silently left out of the suite.
    return any((folder / part).exists() for part in ("task.toml", "instruction.md", "workspace", "solution"))
