"""Running the hidden tests on a finished workspace, in a way that tampering cannot sway."""

import errno
import json
import os
import re
import secrets
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path
from xml.etree import ElementTree

from harness.sandbox import KILLED, Completed, Layers, OutsideError, Sandbox, Workspace
from harness.suite import Task, content, is_test_module
from harness.text import clip
from harness.verify.findings import discount, install_watcher, read_findings, watched
from harness.verify.install import install_tests
from harness.verify.logs import Canaries, messages_in_log, parse_log

MAX_REPORT_BYTES = 20_000_000
_SETTINGS_FILE = ".breakeven-settings"
_SHORTAGES = [os.strerror(code) for code in (errno.ENOSPC, errno.EDQUOT, errno.ENOMEM, errno.ENFILE)]


@dataclass(frozen=True)
class TestRun:
    results: dict[str, bool]
    """Whether each test passed. One that was skipped or never ran is absent."""
    output: str
    seconds: float
    timed_out: bool = False
    disk_was_full: bool = False
    was_disturbed: bool = False
    """It ended in a way that trouble on this machine could explain: killed, suspended, or short of disk or memory."""
    findings: frozenset[str] = frozenset()
    """What the watcher saw the code under test do. They count against `results` only after `allowing`."""
    messages: Mapping[str, str] = field(default_factory=dict)
    """Why a test, or a file of tests, failed."""

    @property
    def passed(self) -> frozenset[str]:
        return frozenset(test for test, ok in self.results.items() if ok)

    def allowing(self, allowed: frozenset[str]) -> "TestRun":
        """Without the passes that any other finding voids."""
        results, reasons = discount(self.results, self.findings - allowed)
        output = "\n".join([self.output, *(clip(reason, 300) for reason in reasons[:10])])
        return replace(self, results=results, output=output)


def run_hidden_tests(task: Task, workspace: Workspace, sandbox: Sandbox, *, probe: bool = False) -> TestRun:
    """Uses up the workspace. Blocks. `probe` slows the tests, to look at each value that they are given."""
    workspace.renew_scratch()
    install_tests(task, workspace)
    watcher = install_watcher(task, workspace, sandbox, probe=probe)
    forgery: frozenset[str] = frozenset()
    if task.settings.verify.log_parser:
        results, done, forgery = _run_logged(task, workspace, sandbox, watcher)
        output, messages = done.output, messages_in_log(done.output, [test for test, ok in results.items() if not ok])
    else:
        run = _run_command if task.settings.verify.command else _run_pytest
        results, messages, done, output = run(task, workspace, sandbox, watcher)
    if done.timed_out:
        results, output = (
            {},
            f"{output}\nThe tests were stopped after {task.settings.verify.timeout_seconds:g} seconds.",
        )
    elif not _tests_intact(task, workspace.files):
        results, output = {}, f"{output}\nThe hidden tests were changed while they ran."
    was_disturbed = (
        not (results or done.timed_out)
        or done.disk_was_full
        or done.was_suspended
        or done.exit_code in KILLED
        or any(message in output for message in _SHORTAGES)
    )
    findings = read_findings(workspace, sandbox, results) | forgery if any(results.values()) else frozenset()
    output = clip(output.strip(), 8000)
    return TestRun(results, output, done.seconds, done.timed_out, done.disk_was_full, was_disturbed, findings, messages)


def _tests_intact(task: Task, files: Layers) -> bool:
    try:
        return all((now := files.find(name)) and content(now) == content(path) for name, path in task.tests.items())
    except OSError:
        return False


def _pytest_targets(task: Task) -> list[str]:
    verify = task.settings.verify
    patched = [name for name in task.tests if name.endswith(".py") and is_test_module(name)]
    return verify.run or (patched if "tests" in task.patched else []) or [verify.tests_at]


@cache
def _runner_source() -> str:
    return Path(__file__).with_name("pytest_runner.py").read_text(encoding="utf-8")


def _run_pytest(
    task: Task, workspace: Workspace, sandbox: Sandbox, watcher: str
) -> tuple[dict[str, bool], dict[str, str], Completed, str]:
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
        return results, {str(test): str(message) for test, message in messages.items()}, done, output
    except (ValueError, TypeError, AttributeError):
        return {}, {}, done, f"{output}\nThe test run ended with no report."


def _run_command(
    task: Task, workspace: Workspace, sandbox: Sandbox, watcher: str
) -> tuple[dict[str, bool], dict[str, str], Completed, str]:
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
        return *_read_junit(ElementTree.parse(report), sandbox.visible_root(workspace)), done, done.output
    except (OSError, OutsideError, ValueError, LookupError, ElementTree.ParseError) as error:
        return {}, {}, done, f"{done.output}\n{verify.junit} cannot be read: {error}."


def _run_logged(
    task: Task, workspace: Workspace, sandbox: Sandbox, watcher: str
) -> tuple[dict[str, bool], Completed, frozenset[str]]:
    verify = task.settings.verify
    assert verify.command and verify.log_parser
    canaries = Canaries(task)
    canaries.plant(workspace.files)
    done = sandbox.run([sandbox.shell, "-c", watched(verify.command, watcher)], workspace, verify.timeout_seconds)
    with suppress(OSError):  # the tests then count as changed
        canaries.remove(workspace.files)
    results, findings = canaries.judge(parse_log(done.output, verify.log_parser))
    return results, done, findings


def _read_junit(
    report: "ElementTree.ElementTree[ElementTree.Element[str]]", root: str
) -> tuple[dict[str, bool], dict[str, str]]:
    """Each test's result, and each failure's message. Its text is left, as that quotes the source."""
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
