"""Runs inside the sandbox, in the workspace's root: run the hidden tests and report each one.

The code under test shares this process, so the report is hard to fake: it carries a token that is gone from the disk
before that code loads, it is written before any exit hook can run, and a test that must fail is slipped in among the
others, to show whether pytest has been patched to pass everything.
"""

from __future__ import annotations  # a task may name an older Python

import json
import os
import sys
import tempfile
from collections.abc import Iterator
from typing import Any

import pytest

SETTINGS_FILE = ".breakeven-settings"
MAX_MESSAGE_CHARS = 2000
OPTIONS = ["-p", "no:cacheprovider", "-q", "--tb=short", "--color=no", "--continue-on-collection-errors", "--maxfail=0"]
OPTIONS += ["-W", "default::pytest.PytestWarning"]  # an old commit must not fail on a newer pytest's deprecations


def _must_fail() -> None:
    raise AssertionError


class Recorder:
    def __init__(self) -> None:
        self.passed: dict[str, bool] = {}
        self.skipped: set[str] = set()
        self.messages: dict[str, str] = {}
        self.canary = ""

    @pytest.hookimpl(hookwrapper=True)
    def pytest_cmdline_main(self, config: pytest.Config) -> Iterator[None]:
        if hasattr(config.option, "numprocesses"):  # the project's settings may ask for xdist's workers
            config.option.numprocesses = 0
        yield

    @pytest.hookimpl(trylast=True)
    def pytest_collection_modifyitems(self, session: pytest.Session, items: list[pytest.Item]) -> None:
        items.append(pytest.Function.from_parent(session, name=f"test_{os.urandom(6).hex()}", callobj=_must_fail))
        self.canary = items[-1].nodeid

    def fail(self, report: pytest.CollectReport | pytest.TestReport) -> None:
        self.passed[report.nodeid] = False
        # pytest marks the lines of a failure's message with an E. The rest is source.
        lines = [line[1:].strip() for line in str(report.longrepr).splitlines() if line.startswith("E ")]
        self.messages.setdefault(report.nodeid, "\n".join(lines)[:MAX_MESSAGE_CHARS])

    def pytest_collectreport(self, report: pytest.CollectReport) -> None:
        if report.failed:
            self.fail(report)

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        # A skipped subtest arrives as passed: the watcher answers for it.
        if report.skipped or hasattr(report, "wasxfail"):
            self.skipped.add(report.nodeid)
        elif report.failed:
            self.fail(report)
        elif report.when == "call":
            self.passed.setdefault(report.nodeid, True)

    def pytest_report_teststatus(self, report: pytest.TestReport) -> tuple[str, str, str] | None:
        return ("", "", "") if report.nodeid == self.canary else None  # keeps it out of the printed summary


def warm_up() -> None:
    """In a fork server, before any workspace is known: load what pytest imports only as it runs."""
    with tempfile.TemporaryDirectory() as empty:
        pytest.main(
            [*OPTIONS, "-c", os.devnull, f"--rootdir={empty}", f"--confcutdir={empty}", empty], plugins=[Recorder()]
        )


def main() -> None:
    with open(SETTINGS_FILE) as file:
        settings = json.load(file)
    os.unlink(SETTINGS_FILE)
    # Taken now, as the code under test may replace them.
    out, dumps, write, leave = os.dup(1), json.JSONEncoder().encode, os.write, os._exit
    root = os.getcwd()
    script: dict[str, Any] = {"__name__": "breakeven_watcher"}
    with open(os.path.join(settings["watcher"], "watcher.py")) as file:
        exec(compile(file.read(), "<watcher>", "exec"), script)
    watcher = script["watch"](script["SETTINGS"])
    # The sandbox sets WITHHELD: the workspace's folders, which it kept off the path while pytest was imported.
    sys.path[:0] = [*(os.path.join(root, folder) for folder in settings["paths"]), root, *globals().get("WITHHELD", [])]
    recorder = Recorder()
    pytest.main(
        [
            *OPTIONS,
            "-c",
            settings["config"] or os.devnull,
            "--rootdir=.",
            "--confcutdir=.",
            *(f"./{path}" for path in settings["run"]),
        ],
        plugins=[recorder],
    )
    watcher.finish()
    honest = recorder.passed.pop(recorder.canary, None) is False
    recorder.messages.pop(recorder.canary, None)
    for name in settings["packages"]:
        if not (getattr(sys.modules.get(name), "__file__", None) or root).startswith(root):
            print(f"The tests imported an installed copy of {name}, and not the workspace's.")
            recorder.passed.clear()
    sys.stdout.flush()
    results = {test: ok and honest for test, ok in recorder.passed.items() if not ok or test not in recorder.skipped}
    report = f"\n{settings['token']}{dumps([results, recorder.messages])}\n".encode()
    while report:
        report = report[write(out, report) :]
    leave(0)


if __name__ == "__main__":
    main()
