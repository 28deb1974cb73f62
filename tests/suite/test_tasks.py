import shutil
import subprocess

import pytest

import harness
from harness.suite import load_task
from tests.support.files import PERFECT, ROOT, write_config, write_files, write_task


def test_a_flaky_test_is_caught(cli, tmp_path):
    flaky = "import os, pytest\n@pytest.mark.parametrize('n', [os.urandom(8).hex()])\ndef test_it(n): pass"
    write_task(tmp_path / "t", {"tests/test_flaky.py": flaky})
    assert "repeated runs disagree on tests/test_flaky.py" in cli("tasks", "verify", "t", exit_code=1).stdout


def test_the_hash_follows_the_work_and_not_the_labels_or_litter(calc):
    before = load_task(calc).info.hash
    write_files(calc, {"task.toml": "hand_minutes = 99", "workspace/__pycache__/calc.pyc": "x"})
    assert load_task(calc).info.hash == before
    write_files(calc, {"tests/more.py": ""})
    assert load_task(calc).info.hash != before


def test_a_javascript_task_verifies_and_is_solved(cli, any_sandbox, tmp_path):
    node = shutil.which("node", path=any_sandbox.visibility.path)
    if (
        not node
        or subprocess.run(
            [node, "-e", "process.exit(+!require('node:test/reporters').junit)"], capture_output=True
        ).returncode
    ):
        pytest.skip("needs Node.js 20.8 or later in a system folder")
    task = ROOT / "examples/tasks/js-duration"
    assert "4 tests" in cli("tasks", "verify", task).stdout
    assert harness.run(write_config(tmp_path, {"m": PERFECT}, tasks=[str(task)]), "out").episodes[0].outcome == "solved"


@pytest.mark.parametrize("kind", ["Bugfix.", "\uff42\uff55\uff47\uff46\uff49\uff58"])
def test_a_kind_reads_the_same_however_it_was_typed(calc, kind):
    write_files(calc, {"task.toml": f'kind = "{kind}"'})
    assert load_task(calc).settings.kind == "bugfix"


def test_a_file_pasted_with_its_markdown_fence_is_told_so(cli, calc):
    write_files(calc, {"task.toml": '```toml\nkind = "bugfix"\n```\n'})
    assert "Markdown fence" in cli("tasks", "list", calc, exit_code=2).stderr
