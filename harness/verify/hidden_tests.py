"""Running the hidden tests on a finished workspace, in a way that tampering cannot sway."""

import json
import re
import secrets
import sys
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from xml.etree import ElementTree

from harness.sandbox import Completed, Sandbox, Workspace
from harness.suite import Task, content, files_in, lay_over, remove
from harness.text import clip

MAX_REPORT_BYTES = 20_000_000
_ORDERS = ".breakeven-orders"
# A workspace is first on the import path, so a file with one of these names would replace what the tests rely on.
_SHADOWS = sys.stdlib_module_names | {"pytest", "_pytest", "pluggy", "pygments", "sitecustomize", "usercustomize"}


@dataclass(frozen=True)
class TestRun:
    results: dict[str, bool]
    """Whether each test passed. One that was skipped or never ran is absent."""
    output: str
    seconds: float

    @property
    def passed(self) -> frozenset[str]:
        return frozenset(test for test, ok in self.results.items() if ok)


def run_hidden_tests(task: Task, workspace: Workspace, sandbox: Sandbox) -> TestRun:
    """Uses up the workspace. Blocks."""
    workspace.renew_scratch()
    _install_tests(task, workspace.root)
    run = _run_command if task.settings.verify.command else _run_pytest
    results, done, output = run(task, workspace, sandbox)
    if done.timed_out:
        results, output = (
            {},
            f"{output}\nThe tests were stopped after {task.settings.verify.timeout_seconds:g} seconds.",
        )
    elif not _tests_intact(task, workspace.root):
        results, output = {}, f"{output}\nThe hidden tests were changed while they ran."
    return TestRun(results, clip(output.strip(), 8000), done.seconds)


def _install_tests(task: Task, root: Path) -> None:
    own = {**task.workspace, **task.solution}
    own_tops = {name.split("/")[0] for name in own}
    for entry in root.iterdir():
        shadows = entry.name.split(".")[0] in _SHADOWS and _is_importable(entry) and entry.name not in own_tops
        if shadows or entry.name in ("tests", "conftest.py", "conftest", "__pycache__", _ORDERS):
            remove(entry)
    # pytest looks for conftest.py only in the root and under tests/, so these are all that it can find.
    lay_over(root, {name: path for name, path in own.items() if name == "conftest.py"} | task.tests)


def _is_importable(entry: Path) -> bool:
    return any(entry.glob("__init__.*")) if entry.is_dir() else entry.suffix in (".py", ".pyc", ".so")


def _tests_intact(task: Task, root: Path) -> bool:
    now = {} if (root / "tests").is_symlink() else files_in(root / "tests")
    try:
        return all(content(now[name.removeprefix("tests/")]) == content(path) for name, path in task.tests.items())
    except (KeyError, OSError):
        return False


@cache
def _runner_source() -> str:
    return Path(__file__).with_name("pytest_runner.py").read_text(encoding="utf-8")


def _run_pytest(task: Task, workspace: Workspace, sandbox: Sandbox) -> tuple[dict[str, bool], Completed, str]:
    token = secrets.token_hex(16)
    (workspace.root / _ORDERS).write_text(json.dumps({"token": token}))
    done = sandbox.run_script(_runner_source(), workspace, task.settings.verify.timeout_seconds)
    output, _, report = done.output.partition(token)
    try:
        return {str(test): ok is True for test, ok in json.loads(report.split("\n")[0]).items()}, done, output
    except (ValueError, AttributeError):
        return {}, done, f"{output}\nThe test run ended with no report."


def _run_command(task: Task, workspace: Workspace, sandbox: Sandbox) -> tuple[dict[str, bool], Completed, str]:
    verify = task.settings.verify
    assert verify.command and verify.junit
    report = workspace.root / verify.junit
    if report.parent.resolve().is_relative_to(workspace.root):
        remove(report)  # a report that the model left there proves nothing
    done = sandbox.run([sandbox.shell, "-c", verify.command], workspace, verify.timeout_seconds)
    try:
        if not report.resolve().is_relative_to(workspace.root) or not report.is_file():
            raise ValueError("the command did not write it")
        if report.stat().st_size > MAX_REPORT_BYTES:
            raise ValueError(f"it is over {MAX_REPORT_BYTES:,} bytes")
        return _junit_results(ElementTree.parse(report), sandbox.visible_root(workspace)), done, done.output
    except (OSError, ValueError, LookupError, RuntimeError, ElementTree.ParseError) as error:
        return {}, done, f"{done.output}\n{verify.junit} cannot be read: {error}."


def _junit_results(report: "ElementTree.ElementTree[ElementTree.Element[str]]", root: str) -> dict[str, bool]:
    results: dict[str, bool] = {}
    for case in report.iter("testcase"):
        # Some runners put the absolute path in a name, and that differs from one workspace to the next.
        test = re.sub(re.escape(root) + "/?", "", f"{case.get('classname', '')}::{case.get('name', '')}")
        tags = {child.tag for child in case}
        if "skipped" not in tags:
            results[test] = results.get(test, True) and not tags & {"failure", "error"}
    return results
