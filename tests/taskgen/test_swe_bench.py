import gzip
import json
import os
import shutil
import subprocess
import sys

import pytest

from harness.environments import cache_folder
from harness.suite import load_task
from harness.taskgen import read_records
from harness.taskgen.clones import find_clone
from harness.taskgen.swe_records import Record
from harness.taskgen.swe_setup import task_tables
from tests.support.files import unavailable
from tests.support.repositories import RIGHT, TEST, WRONG, commit, git

PYPROJECT = """
[project]
name = "calc"
version = "1"
description = "A calculator"
dependencies = ["six"]
[build-system]
requires = ["flit_core"]
build-backend = "flit_core.buildapi"
"""
RECORD = {
    "instance_id": "acme__calc-1",
    "repo": "acme/calc",
    "base_commit": "a" * 40,
    "problem_statement": "add(1, 1) gives 0.",
    "patch": "",
    "test_patch": "diff --git a/tests/test_calc.py b/tests/test_calc.py\n",
    "FAIL_TO_PASS": '["tests/test_calc.py::test_adds"]',
    "PASS_TO_PASS": ["tests/test_calc.py::test_online"],
    "difficulty": "1-4 hours",
}


def write_records(path, *changes):
    path.write_bytes(gzip.compress("".join(json.dumps(RECORD | change) + "\n" for change in changes).encode()))
    return path


def tables(**changes):
    return task_tables(Record.model_validate(RECORD | changes))


@pytest.mark.slow
def test_records_are_built_verified_and_resumed(import_tasks, tmp_path):
    if not shutil.which("uv"):
        unavailable("needs uv")
    repo = tmp_path / "clones/Acme__calc"
    base = commit(repo, {"pyproject.toml": PYPROJECT, "src/calc.py": f"import six\n{WRONG}"})
    tested = commit(repo, {"tests/test_calc.py": f"{TEST}\ndef test_online():\n    raise OSError\n"})
    solved = commit(repo, {"src/calc.py": f"import six\n{RIGHT}"})
    config = {"install": "pip install .", "pre_install": ["apt-get install -y gcc"], "test_cmd": "pytest -rA"}
    good = {
        "base_commit": base,
        "test_patch": git(repo, "diff", base, tested),
        "patch": git(repo, "diff", tested, solved),
        "install_config": config | {"env_vars": None},
    }
    no_target = good | {"instance_id": "no-target", "FAIL_TO_PASS": ["gone"], "version": "2"}
    broken = good | {"instance_id": "broken", "install_config": config | {"install": "echo no compiler; false"}}
    others = {"instance_id": "unknown"}, {"instance_id": "elsewhere", "repo": "acme/other"}
    records = write_records(tmp_path / "set", good, no_target, broken, *others)

    printed = import_tasks(records, "--repos", "clones").stdout
    assert "[1/5] wrote    acme__calc-1: 1 test, and 1 dropped\n" in printed
    assert "no-target: passes no FAIL_TO_PASS test with the gold patch" in printed
    assert "broken: does not build" in printed and "  | no compiler\n" in printed
    assert "unknown: has no usable set-up" in printed and "elsewhere: has no clone in --repos" in printed
    assert "Dropped 1 of 2 tests, in 1 task" in printed
    task = load_task(tmp_path / "got/acme__calc-1")
    assert (task.expected, task.settings.hand_minutes) == ({"tests/test_calc.py::test_adds"}, 120)
    assert [len(list(cache_folder(part).iterdir())) for part in ("environments", "patches")] == [1, 2]

    again = import_tasks(records, "--repos", "clones").stdout
    assert "acme__calc-1: is already there" in again and again.count("in an earlier import") == 2
    assert "| no compiler" in import_tasks(records, "--repos", repo, "--only", "broken", "--retry", exit_code=1).stdout


@pytest.mark.slow
def test_parquet_gives_the_same_records(tmp_path):
    if not shutil.which("uv"):
        unavailable("needs uv")
    # Not among the development packages, since pandas behaves differently beside it.
    subprocess.run(["uv", "pip", "install", "-q", "--python", sys.executable, "--target", "lib", "pyarrow"], check=True)
    write_records(tmp_path / "set", {})
    script = f"""
from pathlib import Path
import pyarrow.parquet
from harness.taskgen import holds_records, read_records
pyarrow.parquet.write_table(pyarrow.Table.from_pylist([{RECORD | {"install_config": None}}]), "table")
assert holds_records(Path("table")) and read_records(Path("table"), []) == read_records(Path("set"), [])
"""
    subprocess.run([sys.executable, "-c", script], check=True, env=os.environ | {"PYTHONPATH": "lib"})


def test_the_package_gives_the_set_up_and_the_parser_without_being_imported():
    patch = "diff --git a/tests/forms/tests.py b/tests/forms/tests.py\n"
    made = tables(repo="django/django", version="3.2", test_patch=patch)
    assert made["verify"]["command"].endswith(" forms.tests") and made["verify"]["log_parser"] == "parse_log_django"
    assert made["environment"]["python"] == "3.6" and "tests/requirements/py3.txt" in made["environment"]["setup"][0]
    assert "swebench" not in sys.modules


def test_a_records_own_fields_come_first():
    script = "cd /testbed\n: '>>>>> Start Test Output'\npytest -rA /testbed/t.py\n: '>>>>> End Test Output'\n"
    frozen = "six==1.16.0\n-e git+https://example.invalid/flask\nzlib @ file:///build\n"
    made = tables(
        repo="pallets/flask", version="2.3", eval_script=script, log_parser="parse_log_sympy", requirements=frozen
    )
    assert made["verify"] == {"command": "pytest -rA ./t.py", "log_parser": "parse_log_sympy"}
    assert made["environment"]["setup"][0] == "uv pip install six==1.16.0"


@pytest.mark.parametrize(
    ("published", "ending"),
    [
        ("python -m pip install .", "-e ."),
        ("pip install -e .[test] --verbose", "-e .[test]"),
        ("pip3 install --no-deps '.[test]'", "--no-deps -e '.[test]'"),
        ("python setup.py install", "-e ."),
        ("pip install -r ./dev.txt", "-r ./dev.txt"),
    ],
)
def test_the_project_is_always_installed_as_editable(published, ending):
    made = tables(install_config={"install": published, "test_cmd": "pytest"})
    assert made["environment"]["setup"][0].endswith(f"\nuv pip install -C editable_mode=compat {ending}")


@pytest.mark.parametrize("name", ["calc", "Calc.git", "acme/calc", "acme__calc", "acme-calc", "acme_calc.git"])
def test_a_clone_is_found_by_its_usual_names(tmp_path, name):
    git(tmp_path, "init", "--quiet", *(["--bare"] if name.endswith(".git") else []), name)
    assert find_clone(tmp_path, "Acme/calc") == tmp_path / name
    assert find_clone(tmp_path, "acme/other") is None


def test_only_picks_instances_and_repositories(tmp_path):
    path = write_records(tmp_path / "set", {}, {"instance_id": "b", "repo": "x/y"}, {"instance_id": "c", "repo": "x/z"})
    for patterns, names in [(["*-1", "Y"], ["acme__calc-1", "b"]), (["x/*"], ["b", "c"])]:
        assert [record.instance_id for record in read_records(path, patterns)] == names


@pytest.mark.parametrize(
    ("change", "options", "message"),
    [
        ({"instance_id": "../out"}, [], "line 2 has a bad instance_id"),
        ({"FAIL_TO_PASS": "[oops"}, [], "line 2 has a bad FAIL_TO_PASS"),
        ({"patch": None}, [], "line 2 has no patch"),
        ({"patch": "other"}, [], "line 2 is a second, different acme__calc-1"),
        ({}, ["--only", "clac"], "no instance or repository matches clac"),
    ],
)
def test_a_bad_file_is_refused_whole(import_tasks, tmp_path, change, options, message):
    assert message in import_tasks(write_records(tmp_path / "set", {}, change), *options, exit_code=2).stderr
    assert not (tmp_path / "got").exists()
