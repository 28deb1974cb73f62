"""What a reviewer would have seen go wrong: one failing test's name and message, and none of its source."""

from dataclasses import dataclass

from harness.suite import Task, content
from harness.text import excerpt, well_formed
from harness.verify.hidden_tests import TestRun

MAX_LINES, MAX_LINE_CHARS = 6, 200
SHORTEST_SOURCE_LINE = 12
"""A shorter one, such as `return`, gives nothing away and may well be part of a message."""


@dataclass(frozen=True)
class Symptom:
    test: str
    message: str


def find_symptom(task: Task, expected: frozenset[str], run: TestRun) -> Symptom | None:
    """None if no test gave a result, as when they hang."""
    failing = sorted(expected - run.passed)
    # Where a file cannot be imported its tests have no result, and the message is the file's.
    unexpected = sorted(test for test, ok in run.results.items() if not ok and test not in expected)
    with_message = [test for test in failing if run.messages.get(test)]
    never_ran = [test for test in failing if test not in run.results]
    told = with_message or (never_ran and [test for test in unexpected if run.messages.get(test)]) or failing
    if not (told and run.results):
        return None
    return Symptom(excerpt(well_formed(told[0]), MAX_LINE_CHARS), _without_source(run.messages.get(told[0], ""), task))


def _without_source(message: str, task: Task) -> str:
    """Some runners quote the failing line, and the code under test could put a whole file in an exception."""
    texts = (content(path).decode(errors="replace") for path in task.tests.values())
    source = {line for text in texts for line in map(str.strip, text.splitlines()) if len(line) >= SHORTEST_SOURCE_LINE}
    lines = [line for line in message[:5000].splitlines() if line.strip()]
    kept = [line for line in lines if not any(quoted in line for quoted in source)]
    return well_formed("\n".join(line[:MAX_LINE_CHARS] for line in kept[:MAX_LINES]))
