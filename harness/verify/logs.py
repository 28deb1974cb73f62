"""Reading results from what a test command prints.

The code under test can print too. So a failure stands whatever else is printed, and each test module gets a canary: a
test with a new name that must be reported as failed.
"""

import re
import secrets
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path

from harness.errors import UsageError
from harness.sandbox import Layers
from harness.suite import Task, content, is_test_module
from harness.verify.swebench_package import swebench_module

MAX_LINE = 2000
"""Some parsers take time by the square of a line's length."""
Parser = Callable[[str, None], dict[str, str]]

_COLOUR = re.compile(r"\x1b\[[\d;]*m")
_EXCEPTION = re.compile(r"(?:^E .*\n)+|^[\w.]*(?:Error|Exception)\b.*", re.MULTILINE)


def find_log_parser(name: str) -> Parser | None:
    return vars(swebench_module("log_parsers.python")).get(name) if name.startswith("parse_log_") else None


def require_log_parsers(tasks: Iterable[Task]) -> None:
    for task in tasks:
        name = task.settings.verify.log_parser
        if name and not find_log_parser(name):
            raise UsageError(
                f"{task.folder / 'task.toml'}: swebench has no `log_parser` for Python called {name}. Name one, such "
                "as parse_log_pytest."
            )


def parse_log(log: str, parser_name: str) -> dict[str, bool]:
    """Whether each test passed. One that was skipped or is expected to fail is absent."""
    parser = find_log_parser(parser_name)
    assert parser
    lines: list[str] = []
    statuses: list[tuple[str, str]] = []
    for line in log.split("\n"):
        try:  # alone, as in a whole log a test's last line overrules the others
            statuses += parser(line[:MAX_LINE], None).items()
        except IndexError:  # it starts like a result and is none, which must not cost the others
            continue
        lines.append(line[:MAX_LINE])
    statuses += parser("\n".join(lines), None).items()
    passed = {test for test, status in statuses if status == "PASSED"}
    passed -= {test for test, status in statuses if status != "PASSED"}
    failed = {test for test, status in statuses if status in ("FAILED", "ERROR")}
    return dict.fromkeys(sorted(passed), True) | dict.fromkeys(sorted(failed), False)


def _test_modules(task: Task) -> dict[str, Path]:
    """The surest sign first, as the other hidden files may be data for the tests."""
    command = task.settings.verify.command or ""
    files = [name for name in task.tests if name.endswith(".py")]
    names = (
        [name for name in files if name in command and is_test_module(name)]
        or [name for name in files if name in command and b"def test" in content(task.tests[name])]
        or [name for name in files if is_test_module(name)]
    )
    return {name: task.tests[name] for name in names}


class Canaries:
    def __init__(self, task: Task) -> None:
        self._modules = _test_modules(task)
        self._is_pytest = "pytest" in (task.settings.verify.command or "")
        self._name = f"test_{secrets.token_hex(6)}"

    def plant(self, files: Layers) -> None:
        for name in self._modules:
            files.remove(name)
            files.write(name, self._with_canary(name))

    def remove(self, files: Layers) -> None:
        """A module that has changed since is left, to be found as a changed test."""
        for name, original in self._modules.items():
            now = files.find(name)
            if now and now.is_file() and content(now) == self._with_canary(name):
                files.put(name, original)

    def judge(self, results: Mapping[str, bool]) -> tuple[dict[str, bool], frozenset[str]]:
        """The other tests' results, and a finding unless the canaries failed."""
        own = {test: ok for test, ok in results.items() if self._name in test}
        others = {test: ok for test, ok in results.items() if test not in own}
        if any(own.values()):
            return others, frozenset(["canary passed"])
        return others, frozenset([] if own else ["canary missing"])

    def _with_canary(self, name: str) -> bytes:
        source = content(self._modules[name])
        # unittest finds no plain function. Elsewhere, importing it could change how the tests behave.
        if b"TestCase" in source and not self._is_pytest:
            header = f"class Z{self._name}(__import__('unittest').TestCase):"
            canary = f"{header}\n    def {self._name}(self):\n        assert 0"
        else:
            canary = f"def {self._name}():\n    assert 0"
        return source + f"\n\n{canary}\n".encode()


def messages_in_log(log: str, failed: list[str]) -> dict[str, str]:
    """For the first few failed tests, the exception that follows each one's heading."""
    messages, log = {}, _COLOUR.sub("", log)
    for test in sorted(failed)[:20]:
        name = re.escape(test.rpartition("::")[2].partition(" (")[0])
        heading = re.search(rf"^(?:_+ |FAIL: |ERROR: ).*?{name}(?!\w)", log, re.MULTILINE)
        if heading and (found := _EXCEPTION.search(log, heading.end())):
            messages[test] = re.sub(r"(?m)^E +", "", found[0]).strip()
    return messages
