"""Mining with no flags, where each commit gets an environment of its own."""

import json
import shutil
import subprocess

import pytest

from harness.environments import cache_folder
from harness.suite import load_suite
from tests.support.files import unavailable, write_files
from tests.support.repositories import RIGHT, TEST, WRONG, commit, git

NODE_TEST = "const {test} = require('node:test'), assert = require('assert'), calc = require('../calc')\n"
ADDS = "test('adds', () => assert.equal(calc.add(1, 1), 2))\n"


@pytest.fixture
def repo(tmp_path):
    return tmp_path / "repo"


@pytest.fixture
def mine(cli, repo, any_sandbox, tmp_path):
    def run(*options, needs="git"):
        if not shutil.which(needs):
            unavailable(f"needs {needs}")
        printed = cli("tasks", "mine", repo, "--out", "mined", "--sandbox", any_sandbox.name, *options).stdout
        return printed, load_suite(["mined"], tmp_path)

    return run


def merge_a_branch(repo, *steps):
    commit(repo, {"calc.py": WRONG})
    git(repo, "switch", "-qc", "topic")
    for message, files in steps:
        commit(repo, files, message)
    git(repo, "switch", "-q", "main")
    git(repo, "merge", "--no-ff", "topic", "-m", "Merge pull request #7 from someone/topic\n\nMake add add")


def test_a_merged_branch_is_one_task(repo, mine):
    merge_a_branch(repo, ("Show the bug", {"tests/test_calc.py": TEST}), ("Mend it", {"calc.py": RIGHT}))
    _, [task] = mine()
    assert task.instruction.split("\n\n") == ["Make add add", "Show the bug", "Mend it"]
    assert task.expected == {"tests/test_calc.py::test_adds"}


@pytest.mark.slow
def test_a_branch_that_is_too_large_gives_its_commits(repo, mine):
    fix = {"tests/test_calc.py": TEST, "calc.py": RIGHT}
    merge_a_branch(repo, ("Mend it", fix), ("Add a table", {"table.py": "x = 1\n" * 1001}))
    printed, [task] = mine()
    assert "Make add add: is too large" in printed
    assert task.instruction == "Mend it"


@pytest.mark.slow
def test_names_that_change_with_the_clock_show_no_fix_and_are_not_expected(repo, mine):
    timed = "import datetime, pytest, time\n"
    timed += "@pytest.mark.parametrize('n', [time.time_ns(), str(datetime.datetime.now(datetime.UTC).date())])\n"
    timed += "def test_timed(n): pass\n"
    commit(repo, {"calc.py": WRONG})
    commit(repo, {"calc.py": WRONG + "\n", "tests/test_timed.py": timed}, "Tidy")
    commit(repo, {"calc.py": RIGHT, "tests/test_calc.py": TEST})
    printed, [task] = mine()
    assert "Tidy: no test fails before it" in printed
    assert task.expected == {"tests/test_calc.py::test_adds"}


@pytest.mark.slow
def test_node_tests_are_mined_and_only_the_kept_commit_stays_in_the_cache(repo, mine):
    commit(repo, {"package.json": '{"scripts": {"test": "node --test"}}', "calc.js": "exports.add = (a, b) => a - b\n"})
    commit(repo, {"calc.js": "exports.add = (a, b) => a + b\n", "test/calc.test.js": NODE_TEST + ADDS})
    commit(repo, {"calc.js": "require('left-out')\n", "test/calc.test.js": f"{NODE_TEST}\n{ADDS}"}, "Break")
    printed, [task] = mine(needs="npm")
    assert "Break: no test passes after it (Error: Cannot find module 'left-out'" in printed
    assert task.expected == {"test::adds"}
    assert [len(list(cache_folder(part).iterdir())) for part in ("environments", "patches")] == [1, 2]


@pytest.mark.slow
def test_a_python_commit_gets_the_releases_of_its_day_its_version_and_what_it_adds(repo, mine, monkeypatch):
    monkeypatch.setenv("GIT_COMMITTER_DATE", "2024-01-15T12:00:00Z")
    project = '[build-system]\nrequires = ["setuptools", "setuptools_scm"]\n[tool.setuptools_scm]\n'
    project += '[project]\nname = "calc"\ndynamic = ["version"]\noptional-dependencies.test = ["six"]\n'
    commit(repo, {"pyproject.toml": project, "src/calc/__init__.py": WRONG})
    git(repo, "tag", "v1.2")
    versions = "from importlib.metadata import version\ndef test_versions():\n"
    versions += "    assert [version(name) for name in ('six', 'idna', 'calc')] == ['1.16.0', '3.6', '1.2']\n"
    fix = {"pyproject.toml": f'{project}dependencies = ["idna"]\n', "src/calc/__init__.py": f"import idna\n{RIGHT}"}
    commit(repo, fix | {"tests/test_calc.py": TEST + versions})
    _, [task] = mine(needs="uv")
    assert task.expected == {"tests/test_calc.py::test_adds", "tests/test_calc.py::test_versions"}


@pytest.mark.slow
def test_vitest_is_mined_with_the_pnpm_that_wrote_the_lock_file(repo, mine):
    if not shutil.which("npx"):
        unavailable("needs npm")
    write_files(repo, {"package.json": json.dumps({"type": "module", "devDependencies": {"vitest": "2.1.9"}})})
    subprocess.run(["npx", "--yes", "pnpm@8", "install", "--lockfile-only"], cwd=repo, check=True)
    commit(repo, {"calc.ts": "export const add = (a: number, b: number) => a - b\n"})
    test = "import {expect, test} from 'vitest'\nimport {add} from './calc'\n"
    test += "test('adds', () => expect(add(1, 1)).toBe(2))\n"
    commit(repo, {"calc.ts": "export const add = (a: number, b: number) => a + b\n", "calc.test.ts": test})
    _, [task] = mine()
    assert task.expected == {"calc.test.ts::adds"}
    assert "pnpm install --frozen-lockfile" in task.settings.environment.setup


@pytest.mark.slow
def test_jest_is_mined_with_no_lock_file_and_no_reporter_of_its_own(repo, mine):
    manifest = {"scripts": {"test": "jest"}, "devDependencies": {"jest": "29.7.0"}}
    commit(repo, {"package.json": json.dumps(manifest), "calc.js": "exports.add = (a, b) => a - b\n"})
    test = "describe('calc', () => { test('adds', () => expect(require('./calc').add(1, 1)).toBe(2)) })\n"
    commit(repo, {"calc.js": "exports.add = (a, b) => a + b\n", "calc.test.js": test})
    _, [task] = mine(needs="npm")
    assert task.expected == {"calc.test.js::calc adds"}
