import pytest

from harness.verify.logs import messages_in_log

PYTEST = """\
_____ test_adds_more _____
E   assert 9 == 8
\x1b[31m\x1b[1m_____ test_adds _____\x1b[0m
>       assert add(1, 1) == 2
\x1b[1m\x1b[31mE       assert 0 == 2\x1b[0m
"""
UNITTEST = """\
FAIL: test_adds (calc.Tests)
Traceback (most recent call last):
    self.assertEqual(add(1, 1), 2)
AssertionError: 0 != 2
"""


@pytest.mark.parametrize(
    ("log", "test", "message"),
    [
        (PYTEST, "test_calc.py::test_adds", "assert 0 == 2"),
        (UNITTEST, "test_adds (calc.Tests)", "AssertionError: 0 != 2"),
    ],
    ids=["pytest, in colour", "unittest"],
)
def test_a_log_gives_the_failing_tests_own_message_and_no_source(log, test, message):
    assert messages_in_log(log, [test]) == {test: message}
