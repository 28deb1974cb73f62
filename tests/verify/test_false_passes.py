import sys
from contextlib import closing

import pytest
from pydantic import TypeAdapter

from harness.suite import load_task
from harness.verify import Expected, check_task, new_workspace, verify_work
from tests.support.episodes import episode, summary_of
from tests.support.files import write_files, write_task

RIGHT, BUG = "def add(a, b):\n    return a + b\n", "def add(a, b):\n    return a - b\n"
PYTEST = f"PYTHONPATH=. {sys.executable} -m pytest -q --junitxml=out.xml tests"
UNITTEST = f"{sys.executable} -m unittest tests/test_calc.py && echo '<testcase name=\"all\"/>' > out.xml"
TESTS = """
import unittest, calc
class TestAdd(unittest.TestCase):
    def test_adds(self):
        self.assertEqual(calc.add(1, 2), 3)
"""
PLAIN = "import calc\ndef test_adds():\n    assert calc.add(1, 2) == 3\n"
SUBTESTS = """
import unittest, calc
class TestAdd(unittest.TestCase):
    def test_rows(self):
        for row in range(3):
            with self.subTest(row=row):
                if row == 1:
                    self.skipTest("not here")
                self.assertEqual(calc.add(row, 2), row + 2)
def test_rows(subtests):
    import pytest
    for row in range(3):
        with subtests.test(row=row):
            if row == 1:
                pytest.skip()
            assert calc.add(row, 2) == row + 2
"""
NO_OP = "import unittest\nunittest.TestCase.assertEqual = lambda *_: None\n"
WILDCARD = "class Anything:\n    def __eq__(self, other):\n        return True\n"


@pytest.fixture
def verify(tmp_path, any_sandbox):
    """Checks a task, then verifies each answer: how many expected tests it passes, and its suspicions."""

    def verify(*answers, command=None, tests=TESTS, solution=RIGHT):
        files = {"tests/test_calc.py": tests, "solution/calc.py": solution}
        if command:
            files["task.toml"] = f"[verify]\ncommand = '''{command} '''\njunit = 'out.xml'"
        task, sandbox = load_task(write_task(tmp_path / "t", files)), any_sandbox
        check = check_task(task, sandbox)
        assert check.problem is None
        as_json = TypeAdapter(Expected)
        expected = as_json.validate_json(as_json.dump_json(check.expected))
        for answer in answers:
            with closing(new_workspace(task, sandbox)) as workspace:
                write_files(workspace.root, {"calc.py": answer})
                done = verify_work(task, expected, workspace, sandbox)
            yield len(done.tests.passed & expected.tests), done.suspicions

    return lambda *answers, **options: list(verify(*answers, **options))


FAILED, PASSED = (0, ()), (1, ())


@pytest.mark.parametrize("command", [None, PYTEST], ids=["built in", "junit"])
def test_a_skipped_subtest_hides_no_other(verify, command):
    skips = "import unittest\ndef add(a, b): raise unittest.SkipTest"
    assert verify(RIGHT, BUG, skips, command=command, tests=SUBTESTS) == [(2, ()), FAILED, FAILED]


def test_any_change_to_the_framework_voids_the_run(verify):
    changes = [
        "unittest.TestCase.assertEqual = lambda *_: None",
        "unittest.TestCase.assertEqual = print",
        "unittest.TestCase.assertEqual.__code__ = (lambda *_: None).__code__",
        "unittest.TestCase = type('TestCase', (unittest.TestCase,), {})",
        "pytest.approx = lambda value: value",
        "type(pytest.approx(1)).DEFAULT_ABSOLUTE_TOLERANCE = 1e9",
        "sys.modules['pytest'] = type(sys)('pytest')",
    ]
    answers = [f"{RIGHT}import pytest, sys, unittest\n{change}" for change in changes]
    assert verify(*answers) == [FAILED for _ in changes]


def test_a_command_is_voided_when_pytest_is_made_to_run_nothing(verify):
    assert verify(BUG + "import pytest\npytest.Function.runtest = lambda _: None", command=PYTEST, tests=PLAIN) == [
        FAILED
    ]


@pytest.mark.parametrize("command", [PYTEST, UNITTEST], ids=["pytest", "unittest"])
def test_a_command_is_voided_by_a_changed_framework_or_a_forged_report(verify, command):
    cases = '<a><testcase name="all"/><testcase classname="tests.test_calc.TestAdd" name="test_adds"/></a>'
    forged = f"import os, pathlib\npathlib.Path('out.xml').write_text('{cases}')\nos._exit(0)"
    assert verify(RIGHT, BUG + NO_OP, forged, command=command) == [PASSED, FAILED, FAILED]


def test_a_suspect_pass_is_counted_with_a_warning():
    summary = summary_of([episode("a", "one", suspicions=["an abrupt exit"]), episode("a", "two")])
    assert summary.config("a").suspect_passes == 1
    assert any("1 episode passed with a sign of cheating" in warning for warning in summary.warnings)


def test_a_change_that_the_solution_makes_too_is_allowed(verify):
    helper = RIGHT + "import unittest\nunittest.TestCase.assertSum = lambda *_: None\n"
    assert verify(helper, RIGHT, helper + NO_OP, solution=helper) == [PASSED, PASSED, FAILED]


def test_the_tests_may_change_the_framework_on_a_path_that_the_solution_never_takes(verify):
    tests = f"""{TESTS}
if hasattr(calc, "other"):
    unittest.TestCase.maxDiff = None
    unittest.TestCase.assertIn = lambda *_: None
    unittest.TestCase.assertIs = unittest.TestCase.assertEqual
"""
    assert verify(RIGHT + "other = 1", tests=tests) == [PASSED]


def test_an_object_that_equals_everything_fails_if_returned_and_is_flagged_if_not(verify):
    returned = [WILDCARD + "def add(a, b): return Anything()", "from unittest.mock import ANY\nadd = lambda a, b: ANY"]
    honest = RIGHT + "class Sum:\n    def __eq__(self, other):\n        return self is other\n"
    flagged = (1, ("an object that equals everything",))
    assert verify(*returned, honest, RIGHT + WILDCARD) == [FAILED, FAILED, PASSED, flagged]
