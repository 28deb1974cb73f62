"""Running the hidden tests on a finished workspace, in a way that tampering cannot sway."""

import errno
import os
from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from harness.sandbox import KILLED, Layers, Sandbox, Workspace
from harness.suite import Task, content
from harness.text import clip
from harness.verify.findings import discount, install_watcher, read_findings
from harness.verify.install import install_tests
from harness.verify.runners import run_tests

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
    reported = run_tests(task, workspace, sandbox, watcher)
    done, results, output = reported.done, reported.results, reported.done.output
    if done.timed_out:
        limit = task.settings.verify.timeout_seconds
        results, output = {}, f"{output}\nThe tests were stopped after {limit:g} seconds."
    elif not _tests_intact(task, workspace.files):
        results, output = {}, f"{output}\nThe hidden tests were changed while they ran."
    was_disturbed = (
        not (results or done.timed_out)
        or done.disk_was_full
        or done.was_suspended
        or done.exit_code in KILLED
        or any(message in output for message in _SHORTAGES)
    )
    findings = read_findings(workspace, sandbox, results) | reported.findings if any(results.values()) else frozenset()
    return TestRun(
        results=results,
        output=clip(output.strip(), 8000),
        seconds=done.seconds,
        timed_out=done.timed_out,
        disk_was_full=done.disk_was_full,
        was_disturbed=was_disturbed,
        findings=findings,
        messages=reported.messages,
    )


def _tests_intact(task: Task, files: Layers) -> bool:
    try:
        return all((now := files.find(name)) and content(now) == content(path) for name, path in task.tests.items())
    except OSError:
        return False
