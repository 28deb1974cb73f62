"""What mining reads from a commit's manifests. Nothing is built here."""

import json
import subprocess
import sys

import pytest

from harness.taskgen.git import Repository
from harness.taskgen.mining.changes import changes
from harness.taskgen.mining.node_recipes import node_recipes
from harness.taskgen.mining.python_recipes import pytest_recipe, python_recipes
from tests.support.repositories import commit

BUILD = '[build-system]\nrequires = ["flit_core"]\nbuild-backend = "flit_core.buildapi"\n[project]\nname = "a"\n'
POETRY = """
[build-system]
build-backend = "poetry.core.masonry.api"
[tool.poetry.dependencies]
python = "~3.9"
[tool.poetry.group.test.dependencies]
mock = "^5"
"""


@pytest.fixture
def change(tmp_path, monkeypatch):
    def make(before, after, day="2024-05-01"):
        monkeypatch.setenv("GIT_COMMITTER_DATE", f"{day}T12:00:00Z")
        commit(tmp_path, before)
        commit(tmp_path, after)
        repository = Repository(tmp_path)
        return next(changes(repository, repository.commits()))

    return make


@pytest.fixture
def python(change):
    def environments(before, after=None, **day):
        made = change(before, {"a.py": "", "tests/test_a.py": ""} | (after or {}), **day)
        return [recipe.environment for recipe in python_recipes(made, pytest_recipe(made))]

    return environments


@pytest.fixture
def node(change):
    def recipes(manifest, files=None):
        manifest = {"devDependencies": {"vitest": "2"}} | manifest
        made = change({"package.json": json.dumps(manifest)} | (files or {}), {"a.js": "", "a.test.js": ""})
        return node_recipes(made, None)

    return recipes


@pytest.mark.parametrize(
    ("files", "installed"),
    [
        ({"pyproject.toml": BUILD + "optional-dependencies = {tests = [], dev = [], docs = []}"}, "-e '.[tests]'"),
        ({"pyproject.toml": BUILD + "[dependency-groups]\ndev = []"}, "-e . --group=dev"),
        ({"pyproject.toml": '[project]\ndependencies = ["six>1"]'}, "'six>1'"),
        ({"pyproject.toml": POETRY}, "-e . mock"),
        ({"setup.py": "setup(tests_require=['mock'])"}, "-C editable_mode=compat -e . mock"),
        (
            {"setup.py": "", "setup.cfg": "[options.extras_require]\ntesting = mock"},
            "-C editable_mode=compat -e '.[testing]'",
        ),
        (
            {"requirements.txt": "", "requirements/test.txt": "", "requirements-dev.txt": ""},
            "-r requirements.txt -r requirements/test.txt",
        ),
        ({"tox.ini": "[testenv]\ndeps =\n -r{toxinidir}/ci.txt\n mock\n py27: old", "ci.txt": ""}, "-r ci.txt mock"),
    ],
)
def test_the_tests_dependencies_are_installed_as_of_the_commit_and_then_as_of_today(python, files, installed):
    assert [one["setup"] for one in python(files)] == [
        [f"uv pip install --exclude-newer 2024-05-02T00:00:00Z {installed} pytest"],
        [f"uv pip install {installed} pytest"],
    ]


@pytest.mark.parametrize("text", ["[tool.ruff]\n", "not = = toml", "project = 1\ntool = []"])
def test_a_pyproject_that_describes_no_project_needs_no_environment(python, text):
    assert python({"pyproject.toml": text}) == []


def test_uvs_lock_file_comes_first(python):
    first = python({"pyproject.toml": BUILD + "[dependency-groups]\ntest = []\ndev = []", "uv.lock": ""})[0]
    assert first["setup"][0] == "uv sync --frozen --inexact --no-default-groups --group=test"


def test_poetrys_lock_file_pins_each_package_that_has_one_version(python, tmp_path):
    locked = [("mock", "5.0"), ("numpy", "1"), ("numpy", "2")]
    lock = "".join(f'[[package]]\nname = "{name}"\nversion = "{version}"\n' for name, version in locked)
    write_pins, install = python({"pyproject.toml": POETRY, "poetry.lock": lock})[0]["setup"]
    subprocess.run(write_pins, shell=True, check=True, cwd=tmp_path, env={"HOME": tmp_path})
    assert (tmp_path / "pins.txt").read_text() == "mock==5.0\n"
    assert '-c "$HOME/pins.txt"' in install


@pytest.mark.parametrize(
    ("files", "day", "version"),
    [
        ({"setup.py": "", ".python-version": "3.10.4\n"}, "2024-05-01", "3.10"),
        ({"setup.py": ""}, "2021-06-01", "3.9"),
        ({"setup.py": ""}, "2015-06-01", "3.8"),
        ({"setup.py": "setup(python_requires='>=3.6,<3.11')"}, "2024-05-01", "3.10"),
        ({"pyproject.toml": POETRY}, "2024-05-01", "3.9"),
        ({"setup.py": ""}, "2040-01-01", f"3.{sys.version_info.minor}"),
    ],
)
def test_python_is_one_that_the_commit_could_have_used(python, files, day, version):
    assert python(files, day=day)[0]["python"] == version


@pytest.mark.parametrize(
    ("manifest", "files", "step"),
    [
        ({}, {"package-lock.json": "{}"}, "npm ci --no-audit --no-fund"),
        ({}, {"pnpm-lock.yaml": "lockfileVersion: 5.4"}, "npm install --global pnpm@7"),
        ({"packageManager": "pnpm@8.1.0"}, {"pnpm-lock.yaml": "lockfileVersion: '6.0'"}, "npm install --global pnpm@8"),
        ({"packageManager": "pnpm@10.2.0+sha512.ab"}, {"pnpm-lock.yaml": ""}, "npm install --global pnpm@10.2.0"),
        ({}, {"yarn.lock": "# yarn lockfile v1"}, "npm install --global yarn@1"),
        (
            {"packageManager": "yarn@4.1.0"},
            {"yarn.lock": "__metadata:"},
            "npm install --global @yarnpkg/cli-dist@4.1.0",
        ),
        ({}, {}, "npm install --no-audit --no-fund --force --before=2024-05-02"),
    ],
)
def test_the_package_manager_is_one_that_reads_the_lock_file(node, manifest, files, step):
    assert node(manifest, files)[0].environment["setup"][0] == step


@pytest.mark.parametrize(
    ("manifest", "files", "version"),
    [({}, {".nvmrc": "v18.2.0\n"}, "18"), ({"engines": {"node": ">=98"}}, {}, "98"), ({}, {".nvmrc": "8"}, "16")],
)
def test_node_is_the_one_that_the_commit_asks_for(node, manifest, files, version):
    assert node(manifest, files)[0].environment["node"] == version


def test_the_test_scripts_settings_are_kept_and_its_linting_is_not(node):
    [first, *_] = node({"scripts": {"test": "eslint -c lint.js . && cross-env TZ=UTC vitest --config unit.ts"}})
    assert first.verify["command"].startswith("NO_COLOR=1 TZ=UTC node_modules/.bin/vitest run --config unit.ts --rep")
    assert first.touched["command"] == f"{first.verify['command']} a.test.js"
