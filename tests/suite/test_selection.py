import pytest

import harness
from tests.support.files import PERFECT, write_config, write_task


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


def test_a_flag_replaces_the_same_key_of_the_configs_selection(cli, suite, tmp_path, quick_mock):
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
