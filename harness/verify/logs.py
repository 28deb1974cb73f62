"""Reading results from what a test command prints. The code under test can print too, so a failure always stands."""

import re
from collections.abc import Callable, Iterable

from harness.errors import UsageError
from harness.suite import Task
from harness.text import without_colour
from harness.verify.swebench_package import swebench_module

MAX_LINE = 2000
"""Some parsers take time by the square of a line's length."""
Parser = Callable[[str, None], dict[str, str]]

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


def messages_in_log(log: str, failed: list[str]) -> dict[str, str]:
    """For the first few failed tests, the exception that follows each one's heading."""
    messages, log = {}, without_colour(log)
    for test in sorted(failed)[:20]:
        name = re.escape(test.rpartition("::")[2].partition(" (")[0])
        heading = re.search(rf"^(?:_+ |FAIL: |ERROR: ).*?{name}(?!\w)", log, re.MULTILINE)
        if heading and (found := _EXCEPTION.search(log, heading.end())):
            messages[test] = re.sub(r"(?m)^E +", "", found[0]).strip()
    return messages
