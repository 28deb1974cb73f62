"""The three ways to run a task's tests: pytest, a command that writes JUnit XML, or a command whose log is parsed."""

import json
import re
import secrets
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path
from xml.etree import ElementTree

from harness.sandbox import Completed, OutsideError, Sandbox, Workspace
from harness.suite import Task, is_test_module
from harness.verify.canaries import Canaries
from harness.verify.findings import watched
from harness.verify.logs import messages_in_log, parse_log

MAX_REPORT_BYTES = 20_000_000
_SETTINGS_FILE = ".breakeven-settings"


@dataclass(frozen=True)
class Reported:
    """What the runner says happened, before any check for tampering."""

    done: Completed
    results: dict[str, bool] = field(default_factory=dict)
    messages: dict[str, str] = field(default_factory=dict)
    findings: frozenset[str] = frozenset()


def run_tests(task: Task, workspace: Workspace, sandbox: Sandbox, watcher: str) -> Reported:
    """`watcher` is the watcher's folder, as the tests see it."""
    verify = task.settings.verify
    run = _run_with_log if verify.log_parser else _run_with_junit if verify.command else _run_pytest
    return run(task, workspace, sandbox, watcher)


def _pytest_targets(task: Task) -> list[str]:
    verify = task.settings.verify
    patched = [name for name in task.tests if name.endswith(".py") and is_test_module(name)]
    return verify.run or (patched if "tests" in task.patched else []) or [verify.tests_at]


@cache
def _runner_source() -> str:
    return Path(__file__).with_name("pytest_runner.py").read_text(encoding="utf-8")


def _run_pytest(task: Task, workspace: Workspace, sandbox: Sandbox, watcher: str) -> Reported:
    token = secrets.token_hex(16)
    verify = task.settings.verify
    settings = {
        "token": token,
        "watcher": watcher,
        "config": verify.pytest_config,
        "run": _pytest_targets(task),
        "paths": verify.import_paths,
        "packages": verify.packages,
    }
    workspace.files.remove(_SETTINGS_FILE)
    workspace.files.write(_SETTINGS_FILE, json.dumps(settings).encode())
    done = sandbox.run_script(_runner_source(), workspace, verify.timeout_seconds)
    output, _, report = done.output.partition(token)
    try:
        passed, messages = json.loads(report.split("\n")[0])
        results = {str(test): ok is True for test, ok in passed.items()}
        messages = {str(test): str(message) for test, message in messages.items()}
        return Reported(replace(done, output=output), results, messages)
    except (ValueError, TypeError, AttributeError):
        return Reported(replace(done, output=f"{output}\nThe test run ended with no report."))


def _run_with_junit(task: Task, workspace: Workspace, sandbox: Sandbox, watcher: str) -> Reported:
    verify = task.settings.verify
    assert verify.command and verify.junit
    workspace.files.remove(verify.junit)  # a report that the model left there proves nothing
    done = sandbox.run([sandbox.shell, "-c", watched(verify.command, watcher)], workspace, verify.timeout_seconds)
    try:
        report = workspace.files.find(workspace.files.resolve(verify.junit, sandbox.visible_root(workspace)))
        if not report or not report.is_file():
            raise ValueError("the command did not write it")
        if report.stat().st_size > MAX_REPORT_BYTES:
            raise ValueError(f"it is over {MAX_REPORT_BYTES:,} bytes")
        return Reported(done, *_read_junit(ElementTree.parse(report).getroot(), sandbox.visible_root(workspace)))
    except (OSError, OutsideError, ValueError, LookupError, ElementTree.ParseError) as error:
        return Reported(replace(done, output=f"{done.output}\n{verify.junit} cannot be read: {error}."))


def _run_with_log(task: Task, workspace: Workspace, sandbox: Sandbox, watcher: str) -> Reported:
    verify = task.settings.verify
    assert verify.command and verify.log_parser
    canaries = Canaries(task)
    canaries.plant(workspace.files)
    done = sandbox.run([sandbox.shell, "-c", watched(verify.command, watcher)], workspace, verify.timeout_seconds)
    with suppress(OSError):  # the tests then count as changed
        canaries.remove(workspace.files)
    results, findings = canaries.judge(parse_log(done.output, verify.log_parser))
    failed = [test for test, ok in results.items() if not ok]
    return Reported(done, results, messages_in_log(done.output, failed), findings)


def _read_junit(report: ElementTree.Element, root: str) -> tuple[dict[str, bool], dict[str, str]]:
    """Each test's result, and each failure's message. A failure's text is left out, as that quotes the source."""
    results: dict[str, bool] = {}
    messages: dict[str, str] = {}
    for case in report.iter("testcase"):
        # Some runners put the absolute path in a name, and that differs from one workspace to the next.
        test = re.sub(re.escape(root) + "/?", "", f"{case.get('classname', '')}::{case.get('name', '')}")
        tags = {child.tag for child in case}
        if tags & {"failure", "error"}:  # beside a skip too, as one case may hold several subtests
            results[test] = False
            messages[test] = next(child.get("message", "") for child in case if child.tag in ("failure", "error"))
        elif "skipped" not in tags:
            results.setdefault(test, True)
    return results, messages
