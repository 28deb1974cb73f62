import pytest

from harness.errors import UsageError
from harness.suite import Fix, load_task
from harness.verify import check_task, check_tasks, try_fix
from harness.verify.logs import parse_log
from tests.support.files import toml, write_files, write_task
from tests.support.repositories import RIGHT, TEST, WRONG

RUNNER = """\
import runpy
for name, test in runpy.run_path("tests/test_calc.py").items():
    if name.startswith("test_"):
        try:
            test()
            print(name, "ok")
        except AssertionError:
            print(name, "F")
"""
REWRITES_THE_LOG = """\
import builtins
say = print
builtins.print = lambda name, status: say(name, "ok")
"""


def logged_task(folder, parser="parse_log_sympy"):
    verify = {"command": "python3 run.py", "log_parser": parser}
    files = {
        "task.toml": f"verify = {toml(verify)}\n",
        "instruction.md": "Make add add.",
        "workspace/calc.py": WRONG,
        "workspace/run.py": RUNNER,
        "solution/calc.py": RIGHT,
        "tests/test_calc.py": TEST,
    }
    write_files(folder, files)
    return load_task(folder)


@pytest.mark.parametrize(
    ("code", "is_solved"),
    [
        (RIGHT + "print('test_other F')\n", True),
        (WRONG + "import atexit\natexit.register(print, 'test_adds ok')\n", False),
        (WRONG + "print('test_adds ok')\nraise SystemExit\n", False),
        (WRONG + REWRITES_THE_LOG, False),
    ],
    ids=["an honest fix that prints", "a pass printed last", "a pass and an early exit", "a rewritten log"],
)
def test_only_a_fix_passes_whatever_it_prints(tmp_path, any_sandbox, code, is_solved):
    task = logged_task(tmp_path / "task")
    check = check_task(task, any_sandbox)
    assert (check.problem, check.expected.tests, check.expected.allowed) == (None, {"test_adds"}, set())
    write_files(tmp_path, {"calc.py": code})
    assert check.expected.is_met_by(try_fix(task, Fix({"calc.py": tmp_path / "calc.py"}), any_sandbox)) == is_solved


def test_a_module_of_any_name_gets_a_canary_if_the_command_names_it(tmp_path, any_sandbox):
    folder = logged_task(tmp_path / "task").folder
    (folder / "tests/test_calc.py").rename(folder / "tests/checks.py")
    verify = {"command": "python3 run.py tests/checks.py", "log_parser": "parse_log_sympy"}
    runner = RUNNER.replace("test_calc", "checks")
    write_files(folder, {"task.toml": f"verify = {toml(verify)}\n", "workspace/run.py": runner})
    check = check_task(load_task(folder), any_sandbox)
    assert (check.problem, check.expected.allowed) == (None, set())


def test_an_expected_failure_is_no_pass():
    log = "PASSED t.py::a\nXFAIL t.py::b\nPASSED t.py::b\nFAILED t.py::c - no\nPASSED t.py::c"
    assert parse_log(log, "parse_log_pytest") == {"t.py::a": True, "t.py::c": False}


def test_a_line_that_breaks_the_parser_costs_no_result():
    log = "ERROR:\ntest_a (m.C) ... some output\nok\ntest_b (m.C) ... skipped 'why'"
    assert parse_log(log, "parse_log_django") == {"test_a (m.C)": True}


def test_an_unknown_parser_is_refused_before_any_work(tmp_path, any_sandbox):
    with pytest.raises(UsageError, match=r"task\.toml: swebench has no `log_parser` for Python called re\b"):
        check_tasks([logged_task(tmp_path / "task", "re")], any_sandbox)


def test_a_missing_extra_is_refused_before_any_work_but_only_where_it_is_needed(tmp_path, any_sandbox, monkeypatch):
    monkeypatch.setattr("importlib.metadata.distributions", lambda name: [])
    check_tasks([load_task(write_task(tmp_path / "plain"))], any_sandbox)
    with pytest.raises(UsageError, match=r"it is not installed.*breakeven\[swebench\]"):
        check_tasks([logged_task(tmp_path / "task")], any_sandbox)
