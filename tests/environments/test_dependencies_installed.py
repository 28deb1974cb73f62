"""Real packages from the package indexes."""

import json
import shutil

import pytest

import harness
from tests.support.files import unavailable, write_config
from tests.support.repositories import write_source_task
from tests.support.wire import FINISH, turn

pytestmark = pytest.mark.slow

PYPROJECT = """
[project]
name = "calc"
version = "1"
dependencies = ["six"]
[build-system]
requires = ["flit_core"]
build-backend = "flit_core.buildapi"
""".replace('version = "1"', 'version = "1"\ndescription = "A calculator"')
PYTHON = {
    "files": {"pyproject.toml": PYPROJECT, "src/calc/__init__.py": "import six\ndef add(a, b): return a - b\n"},
    "solution": {"src/calc/__init__.py": "import six\ndef add(a, b): return a + b\n"},
    "environment": {"setup": ["uv pip install -e . pytest"]},
}
JAVASCRIPT = {
    "files": {
        "package.json": json.dumps({"type": "module", "devDependencies": {"vitest": "2.1.9"}}),
        "calc.ts": "export const add = (a: number, b: number) => a - b\n",
    },
    "solution": {"calc.ts": "export const add = (a: number, b: number) => a + b\n"},
    "tests": {
        "calc.test.ts": "import {expect, test} from 'vitest'\nimport {add} from './calc'\n"
        "test('adds', () => expect(add(1, 1)).toBe(2))\n"
    },
    "environment": {"setup": ["npm install"]},
    "verify": {"command": "npx vitest run --reporter=junit --outputFile=out.xml", "junit": "out.xml"},
}


@pytest.fixture
def solve(cli, serve, tmp_path):
    def run(project, command, sandbox, program):
        """The model writes the solution and the tests, and runs `command`. Returns what that printed."""
        if not shutil.which(program):
            unavailable(f"needs {program}")
        write_source_task(tmp_path / "calc", **project)
        files = project["solution"] | project.get("tests", {})
        writes = [("write_file", {"path": name, "content": text}) for name, text in files.items()]
        server = serve(turn(*writes, ("run_command", {"command": command})), turn(FINISH))
        config = {"m": {"api": "openai-chat", "model": "m", "base_url": server.url}}
        cli("run", write_config(tmp_path, config, sandbox=sandbox), "--out", "out")
        stored = harness.load("out")
        assert (stored.episodes[0].outcome, stored.episodes[0].files_changed) == ("solved", len(files))
        return stored.transcript(stored.episodes[0]).messages[2].calls[-1].result

    return run


def test_an_editable_install_follows_each_episodes_workspace(solve, sandbox_name):
    command = "cd /; python -c 'import calc; print(\"sum\", calc.add(20, 3))'; pytest --version"
    printed = solve(PYTHON, command, sandbox_name, "uv")
    assert "sum 23\npytest " in printed


def test_the_model_can_run_vitest_as_the_verifier_does(solve, sandbox_name):
    assert "1 passed" in solve(JAVASCRIPT, "npx vitest run", sandbox_name, "npm")


def test_another_python_comes_from_conda_forge(solve, any_sandbox):
    project = PYTHON | {"environment": {"python": "3.7", "setup": ["uv pip install six"]}}
    project["verify"] = {"import_paths": ["src"]}
    assert "Python 3.7." in solve(project, "python --version", any_sandbox.name, "micromamba")
