"""Writing a change out as a task's files."""

import os
from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from harness.sandbox import Layers
from harness.taskgen.commit_heuristics import is_test
from harness.taskgen.mining.changes import Change
from harness.taskgen.staging import dump_toml, write_files


def write_patches(change: Change, folder: Path) -> dict[str, Any]:
    """Returns the settings that go with them."""
    names = [name for name in change.lines if name in change.before or name in change.after]  # not submodules
    parts = {"tests.patch": filter(is_test, names), "solution.patch": (name for name in names if not is_test(name))}
    write_files(folder, {part: change.repository.patch(change.commit, list(files)) for part, files in parts.items()})
    # The verifier undoes a model's changes in this folder.
    tops = Counter(top for name in change.after if is_test(top := f"{name.partition('/')[0]}/") and "/" in name)
    return {
        "source": {"repo": str(change.repository.path.resolve()), "commit": change.commit.parents[0]},
        "verify": {"tests_at": tops.most_common(1)[0][0].rstrip("/")} if tops else {},
    }


def write_copies(change: Change, folder: Path, include: Iterable[str]) -> dict[str, Any]:
    """The task as whole files, for one that needs more than git has. Returns the settings that go with them."""
    repository, before, after = change.repository, change.before, change.after
    tests_at = "tests" if all(name.startswith("tests/") for name in after if is_test(name)) else "."
    tests = {name.removeprefix(f"{tests_at}/"): blob for name, blob in after.items() if is_test(name)}
    fixed = [name for name in change.lines if not is_test(name)]
    solution = {name: after[name] for name in fixed if name in after}
    # What the commit touched is what someone may edit, so those files are the task's own.
    touched = {*change.lines, *(name.removeprefix(f"{tests_at}/") for name in change.lines)}
    for part, files in (("workspace", before), ("tests", tests), ("solution", solution)):
        (folder / part).mkdir(parents=True)
        repository.check_out({name: blob for name, blob in files.items() if name in touched}, folder / part)
        others = {name: blob for name, blob in files.items() if name not in touched}
        repository.check_out(others, folder / part, folder.parent / ".shared")
    generated = {Path(name).as_posix(): repository.path / name for name in include}
    for name in generated.keys() - before.keys():
        Layers(folder / "workspace").put(name, generated[name].resolve())
    deletes = [name for name in fixed if name not in after and name in before]
    return {"solution_deletes": deletes, "verify": {"tests_at": tests_at}}


def write_settings(folder: Path, settings: dict[str, Any], notes: Iterable[str] = ()) -> None:
    comments = "".join(f"# {note}\n" for note in notes)
    write_files(folder, {"task.toml": comments + dump_toml(_without_empty(settings))})


def _without_empty(table: dict[str, Any]) -> dict[str, Any]:
    return {key: _without_empty(value) if isinstance(value, dict) else value for key, value in table.items() if value}


def portable_path(path: str, task: Path, repository: Path) -> str:
    """Relative where one project holds both, so that the tasks work in any checkout of it."""
    for project in (repository.resolve(), Path.cwd()):
        if project != Path(project.anchor) and all(Path(one).is_relative_to(project) for one in (path, task)):
            return os.path.relpath(path, task)
    return path
