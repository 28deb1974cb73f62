import shutil
import subprocess
from collections import Counter

import pytest

import harness
from harness.suite import load_suite, load_task
from harness.verify import try_fix
from tests.support.files import PERFECT, ROOT, write_config, write_files, write_task

BUILT_IN = load_suite(["builtin"], ROOT)


def test_the_built_in_suite_has_the_stated_mix():
    assert Counter(task.settings.difficulty for task in BUILT_IN) == {"routine": 24, "hard": 36}
    assert sum("tool-stress" in task.settings.tags for task in BUILT_IN) >= 10
    assert Counter(task.settings.difficulty for task in load_suite(["smoke"], ROOT)) == {"routine": 6, "hard": 6}
    for task in BUILT_IN:
        assert task.wrong_fixes and task.settings.hand_minutes, task.name
        lines = sum(path.read_bytes().count(b"\n") for path in task.workspace.values())
        assert task.settings.difficulty == "routine" or (len(task.workspace) >= 8 and lines >= 300), task.name


@pytest.mark.parametrize("task", BUILT_IN, ids=lambda task: task.name)
def test_a_built_in_task_passes_its_solution(task, any_sandbox):
    results = try_fix(task, task.solution, any_sandbox).results
    assert results and all(results.values())


def test_the_routine_smoke_tasks_verify_in_full(cli):
    """`breakeven tasks verify` does the same for all 60, in a minute or two."""
    assert "6 of 6 tasks verified" in cli("tasks", "verify", "smoke", "--difficulty", "routine").stdout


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


@pytest.fixture
def suite(tmp_path):
    labels = {"a1": ("bugfix", "hard", "x"), "a2": ("feature", "routine", "x"), "b": ("bugfix", "routine", "y")}
    for name, (kind, difficulty, tag) in labels.items():
        write_task(
            tmp_path / "suite" / name, {"task.toml": f'kind = "{kind}"\ndifficulty = "{difficulty}"\ntags = ["{tag}"]'}
        )


@pytest.mark.parametrize(
    ("flags", "names"),
    [
        ("--task a*", ["a1", "a2"]),
        ("--task b,A1", ["a1", "b"]),
        ("--kind Bugfix --difficulty routine", ["b"]),
        ("--kind feature --kind bugfix --not-tag y", ["a1", "a2"]),
        ("--tag y", ["b"]),
    ],
)
def test_selecting_on_the_command_line(cli, suite, flags, names):
    assert [line.split()[0] for line in cli("tasks", "list", "suite", *flags.split()).stdout.splitlines()[1:]] == names


def test_a_flag_replaces_the_same_key_of_the_configs_selection(cli, suite, tmp_path):
    config = write_config(tmp_path, {"m": PERFECT}, tasks=["suite"], select={"kind": "bugfix", "difficulty": "hard"})
    assert list(harness.run(config, "one").info.tasks) == ["a1"]
    cli("run", config, "--out", "two", "--difficulty", "routine")
    assert [episode.task for episode in harness.load("two").episodes] == ["b"]


@pytest.mark.parametrize(
    ("flags", "message"),
    [("--kind bugfix,featur", "Did you mean `feature`?"), ("--kind feature --tag y", "No task matches")],
)
def test_a_selection_that_misses_is_an_error(cli, suite, flags, message):
    assert message in cli("tasks", "list", "suite", *flags.split(), exit_code=2).stderr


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
