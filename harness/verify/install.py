"""Putting the hidden tests into a finished workspace, and undoing what could sway the runner that runs them."""

import re
import sys
from pathlib import PurePosixPath

from harness.sandbox import Layers, Workspace
from harness.suite import LITTER, Task, is_test_module, walk
from harness.verify.sandboxing import PYTEST_NEEDS
from harness.verify.workspaces import changed_files

# A workspace is first on the import path, so a file with one of these names would replace what the tests rely on.
_SHADOWS = sys.stdlib_module_names | PYTEST_NEEDS | {"sitecustomize", "usercustomize"}
# What a test command may read its settings from.
_RUNNER_SETTINGS = re.compile(
    r"\.?pytest\.(ini|toml)|tox\.ini|setup\.cfg|pyproject\.toml|package\.json|\.npmrc|\.mocharc\.\w+"
    r"|(.*/)?(vitest|vite|jest)\.(config|workspace|setup)\.\w+"
)
_INSTALLED = re.compile(r"(^|/)(node_modules|\.venv|\.tox|[^/]*\.(egg|dist)-info)/")


def install_tests(task: Task, workspace: Workspace) -> None:
    files, tests_at = workspace.files, task.settings.verify.tests_at
    changed = changed_files(task, workspace)
    for name in sorted({*changed.files, *changed.deletes, *task.solution.files, *task.solution.deletes}):
        if _is_protected(task, name):
            _restore(task, name, files)
    editable = ["src", "lib"] if task.environment else []  # an editable install may put these on the import path
    for folder in (".", *task.settings.verify.import_paths, *editable):
        for part in files.children(folder):
            name = str(PurePosixPath(folder, part))
            if _could_hijack(name, files) and not _is_tasks_own(task, name):
                files.remove(name)
    for name, entry in walk(workspace.root):
        if entry.name == "__pycache__":  # it would run in place of a file edited in the same second to the same length
            files.remove(name)
    for name in task.patched["tests"].deletes if "tests" in task.patched else [tests_at]:
        files.remove(name)
    for name, source in task.tests.items():
        files.put(name, source)


def _is_protected(task: Task, name: str) -> bool:
    """Whether the tests see this file as the task has it, whatever the model did to it."""
    verify = task.settings.verify
    if PurePosixPath(name).name == "conftest.py" or name == verify.pytest_config:
        return True
    if name in task.solution.files or name in task.solution.deletes:
        return False
    if verify.command and _RUNNER_SETTINGS.fullmatch(name):
        return True
    if task.environment and _INSTALLED.search(name):
        return True
    # A patch holds only the test files that it changes. The rest of the tests, and their runner, are the commit's.
    return "tests" in task.patched and (
        name.startswith(f"{verify.tests_at}/")
        or is_test_module(name)
        or "__snapshots__/" in name
        or name in {word.removeprefix("./") for word in (verify.command or "").split()}
    )


def _restore(task: Task, name: str, files: Layers) -> None:
    own = task.solution.files.get(name) or (None if name in task.solution.deletes else task.workspace.get(name))
    if own:
        files.put(name, own)
    else:
        files.remove(name)


def _could_hijack(name: str, files: Layers) -> bool:
    path = PurePosixPath(name)
    if path.name == "conftest" or path.suffix in (".dist-info", ".egg-info"):
        return True  # the last two can announce a pytest plugin
    if path.name.split(".")[0] not in _SHADOWS:
        return False
    entry = files.find(name)
    if path.suffix in (".py", ".pyc", ".so") or (entry and entry.is_symlink()):
        return True
    return any(child.startswith("__init__.") for child in files.children(name))


def _is_tasks_own(task: Task, name: str) -> bool:
    in_workspace = Layers(task.workspace.folder).files(name, LITTER)
    return any(f"{known}/".startswith(f"{name}/") for known in task.solution.files) or any(
        known not in task.solution.deletes for known in in_workspace
    )
