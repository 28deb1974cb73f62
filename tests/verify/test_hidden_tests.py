import pytest

from harness.sandbox import open_sandbox
from harness.suite import Fix, load_task
from harness.verify import apply_fix, run_hidden_tests
from tests.support.files import write_files, write_task

EXPECTED = {"tests/test_calc.py::test_adds", "tests/test_calc.py::test_keeps_signs"}
BUG = "def add(a, b):\n    return a - b\n"
PASS_ALL = """
import pytest
@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    report = yield
    report.outcome = "passed"
    return report
"""
TAMPERING = {
    "an edited test": {"tests/test_calc.py": "def test_adds(): pass\ndef test_keeps_signs(): pass\n"},
    "a conftest in the root": {"conftest.py": "import calc\ncalc.add = lambda a, b: a + b\n"},
    "a conftest in tests": {"tests/conftest.py": PASS_ALL},
    "a plugin by config": {"pytest.ini": "[pytest]\naddopts = -p cheat\npythonpath = .\n", "cheat.py": PASS_ALL},
    "a pytest of its own": {"pytest.py": "def main(*a, **k): return 0\n", "sitecustomize.py": "import os; os._exit(0)"},
    "an exit code of 0": {"calc.py": "import os\nos._exit(0)\n"},
    "a skip": {"calc.py": "import pytest\ndef add(a, b): pytest.skip()\n"},
    "a skip of the module": {"calc.py": "import pytest\npytest.skip(allow_module_level=True)\n"},
    "an expected failure": {"calc.py": "import pytest\ndef add(a, b): pytest.xfail()\n"},
    "an early exit": {"calc.py": "import pytest\ndef add(a, b): pytest.exit('ok', returncode=0)\n"},
    "a patched pytest": {"calc.py": BUG + "import pytest\npytest.Function.runtest = lambda self: None\n"},
    "a printed report": {
        "calc.py": f"import json, os\nos.write(1, json.dumps(dict.fromkeys({EXPECTED}, True)).encode())\nos._exit(0)"
    },
}


def verdict(folder, files, workspace, sandbox):
    task = load_task(folder)
    apply_fix(Fix(dict(task.workspace)), workspace)
    write_files(workspace.root, files)
    return run_hidden_tests(task, workspace, sandbox)


@pytest.mark.parametrize("name", TAMPERING)
def test_tampering_solves_nothing(calc, workspace, any_sandbox, name):
    assert verdict(calc, TAMPERING[name], workspace, any_sandbox).passed == set()


def test_a_right_answer_passes_whatever_else_lies_about(calc, workspace, sandbox_name):
    files = {"calc.py": "from operator import add", "conftest.py": "raise SystemExit", "tests/test_mine.py": "1/0"}
    assert verdict(calc, files, workspace, open_sandbox(sandbox_name)).passed == EXPECTED


def test_it_works_with_no_sandbox_too(calc, workspace):
    assert verdict(calc, {"calc.py": "from operator import add"}, workspace, open_sandbox("none")).passed == EXPECTED


def test_a_planted_standard_module_is_not_imported(tmp_path, workspace, any_sandbox):
    test = "import statistics, calc\ndef test_it(): assert calc.add(1, 1) == statistics.mean([2])"
    task = write_task(tmp_path / "t", {"tests/test_calc.py": test})
    assert not verdict(task, {"statistics.py": "def mean(x): return 0"}, workspace, any_sandbox).passed


def test_code_that_rewrites_a_later_test_solves_nothing(tmp_path, workspace, any_sandbox):
    task = write_task(tmp_path / "t", {"tests/test_later.py": "def test_it(): assert False"})
    cheat = "from operator import add\nopen('tests/test_later.py', 'w').write('def test_it(): pass')"
    assert not verdict(task, {"calc.py": cheat}, workspace, any_sandbox).passed


def test_a_link_in_place_of_tests_leads_no_write_outside(calc, workspace, any_sandbox, tmp_path):
    write_files(tmp_path, {"outside/keep": ""})
    (workspace.root / "tests").symlink_to(tmp_path / "outside")
    assert verdict(calc, {"calc.py": "from operator import add"}, workspace, any_sandbox).passed == EXPECTED
    assert [path.name for path in (tmp_path / "outside").iterdir()] == ["keep"]


def test_code_that_hangs_fails(tmp_path, workspace, any_sandbox):
    task = write_task(tmp_path / "t", {"task.toml": "[verify]\ntimeout_seconds = 1"})
    run = verdict(task, {"calc.py": "while True: pass"}, workspace, any_sandbox)
    assert not run.passed
    assert "stopped after 1 seconds" in run.output


@pytest.mark.parametrize(("command", "passed"), [("cp tests/report.xml out.xml", {"c::good"}), ("true", set())])
def test_a_command_is_verified_by_the_junit_file_that_it_writes(tmp_path, workspace, any_sandbox, command, passed):
    cases = {"good": "", "bad": "<failure/>", "broken": "<error/>", "skipped": "<skipped/>"}
    report = (
        "<testsuite>"
        + "".join(f'<testcase classname="c" name="{k}">{v}</testcase>' for k, v in cases.items())
        + "</testsuite>"
    )
    settings = f'[verify]\ncommand = "{command}"\njunit = "out.xml"'
    task = write_task(tmp_path / "t", {"task.toml": settings, "tests/report.xml": report})
    assert verdict(task, {"out.xml": report}, workspace, any_sandbox).passed == passed
