import shutil
from collections import Counter
from pathlib import Path

import pytest

import harness
from harness.api.history import read_history
from harness.store import RunWriter
from tests.support.files import INSTANT, PERFECT, write_config, write_files, write_task
from tests.support.server import refuses
from tests.support.wire import FINISH, FIX, turn

PRICES = {"prices": {"input": 10_000, "output": 0}}  # a scripted turn reads 100 tokens, so it costs a dollar
FAILS, SOLVES = turn(FINISH), turn(FIX, FINISH)


def mend(task="task1"):
    write_files(Path("suite", task), {"instruction.md": "Make add return the sum."})


def outcomes(folder="out"):
    """From every line, as a script would read them."""
    return Counter((one.task, one.outcome) for one in harness.load(folder).lines() if one.outcome != "error")


def spent():
    return sum(config.spent_usd for config in harness.rank("out").configs)


def files():
    return {path: path.read_bytes() for path in Path("out").rglob("*") if path.is_file()}


@pytest.fixture
def begin(cli, serve, config_for, suite):
    """Two tasks fail twice each, and later requests get these answers."""

    def run(*answers):
        server = serve(*[FAILS] * 4, *answers)

        def config(**more):
            tasks = ["suite/task0", "suite/task1"]
            return config_for(server.url, settings=PRICES, **{"tasks": tasks, "trials": 2, "concurrency": 1, **more})

        cli("run", config(), "--out", "out")
        return server, config

    return run


def test_a_mended_task_is_measured_again_and_a_broken_off_redo_goes_on(cli, begin):
    server, config = begin(SOLVES, refuses(401), SOLVES, FAILS)
    shutil.copytree("out", "pinned")
    kept = [line for line in Path("out/episodes.jsonl").read_text().splitlines() if '"task0"' in line]
    mend()
    assert "add --redo task1" in cli("run", config(), "--out", "out", exit_code=2).stderr

    cli("run", config(), "--out", "out", "--redo", "task1", exit_code=3)
    assert outcomes() == {("task0", "silent"): 2, ("task1", "solved"): 1}
    cli("run", config(), "--out", "out", "--redo", "task1")
    assert outcomes() == {("task0", "silent"): 2, ("task1", "solved"): 2}
    assert Path("out/episodes.jsonl").read_text().splitlines()[:2] == kept
    assert (len(server.requests), spent(), harness.rank("out").configs[0].solved_rate) == (7, 6, 0.5)

    old = harness.load("out/redone/1")
    assert outcomes(old.folder) == {("task1", "silent"): 2}
    assert [old.transcript(one).messages[1].text for one in old.episodes] == ["Fix add, case 1."] * 2
    assert "same episodes" in cli("gate", "out", "--baseline", "pinned", exit_code=3).output
    assert [night.folder for night in read_history(Path(), {}).nights] == ["out"]
    assert any("--redo" in warning and "task1" in warning for warning in harness.rank("out").warnings)

    harness.run(config(), "out", redo="task1")  # it is over, so this is another, though the task is as it was
    assert (outcomes()["task1", "silent"], outcomes("out/redone/2"), spent()) == (2, {("task1", "solved"): 2}, 8)


def test_a_redo_that_is_refused_changes_nothing(cli, begin):
    server, config = begin()
    mend()
    before = files()

    def refused(*flags, **more):
        return cli("run", config(**more), *flags, exit_code=2).stderr

    redo = ("--out", "out", "--redo", "task1")
    assert "Did you mean `task1`" in refused("--out", "out", "--redo", "Task1")
    assert "--out" in refused("--redo", "task1")
    assert "no run in" in refused("--out", "other", "--redo", "task1")
    assert "`follow_ups` was 0" in refused(*redo, follow_ups=1)
    assert "Raise `budget_usd`" in refused(*redo, budget_usd=4.5)
    assert "add --redo task1" in refused("--out", "out", "--redo", "task0")
    write_files(Path("suite/task1"), {"solution/calc.py": "def add(a, b):\n    return 0\n"})
    assert "task1" in refused(*redo)
    assert (files(), len(server.requests), Path("other").exists()) == (before, 4, False)


@pytest.mark.parametrize("file", ["spending.jsonl", "episodes.jsonl", "run.json"])
def test_a_redo_that_is_cut_at_any_step_loses_and_mixes_nothing(cli, begin, monkeypatch, file):
    _, config = begin(SOLVES)
    mend()
    replace = Path.replace

    def cut(path, target):
        if target == Path("out", file):
            raise KeyboardInterrupt
        return replace(path, target)

    with monkeypatch.context() as patch:
        patch.setattr(Path, "replace", cut)
        cli("run", config(), "--out", "out", "--redo", "task1", exit_code=130)
    assert (spent(), outcomes()["task0", "silent"], outcomes("out/redone/1")) == (4, 2, {("task1", "silent"): 2})
    cli("run", config(), "--out", "out", "--redo", "task1")
    assert (outcomes(), spent()) == ({("task0", "silent"): 2, ("task1", "solved"): 2}, 6)


def test_what_was_set_aside_counts_against_the_budget(cli, begin):
    server, config = begin(SOLVES)
    for _ in range(2):
        cli("run", config(budget_usd=5.5), "--out", "out", "--redo", "task1", exit_code=3)
    assert (len(server.requests), spent()) == (5, 5)


def test_the_directory_stays_locked(begin):
    begin()
    writer = RunWriter(Path("out"))
    writer.to_set_aside = {"task1"}
    writer.begin(harness.load("out").info)
    with pytest.raises(harness.UsageError, match="another run"):
        RunWriter(Path("out"))
    writer.close()


@pytest.mark.slow
def test_shards_take_the_same_flags_and_the_mock_builds_only_what_is_left(
    cli, tmp_path, suite, any_sandbox, quick_mock, monkeypatch
):
    config, built = write_config(tmp_path, {"a": PERFECT, "b": PERFECT}, tasks=suite, sandbox=any_sandbox.name), []
    for shard in (1, 2):
        cli("run", config, "--out", shard, "--shard", f"{shard}/2")
    mend()
    monkeypatch.setattr("harness.runner.local.build_task", lambda task, _: built.append(task.name) or task)
    for shard in (1, 2):
        cli("run", config, "--out", shard, "--shard", f"{shard}/2", "--redo", "task1")
    cli("report", 1, 2, "--out", "out")
    assert outcomes() == {(f"task{number}", "solved"): 2 for number in range(4)}
    assert (built, outcomes("2/redone/1"), Path("1/redone").exists()) == (["task1"], {("task1", "solved"): 2}, False)


@pytest.mark.slow
def test_a_run_that_stopped_early_keeps_its_draw(cli, tmp_path, any_sandbox, quick_mock):
    for number in range(10):
        write_task(tmp_path / f"suite/task{number}", {"instruction.md": f"Fix add, case {number}."})
    hopeless = {"mock": {**INSTANT, "solve_rate_routine": 0, "fault_rate": 0}}
    config = write_config(tmp_path, {"a": PERFECT, "b": hopeless}, tasks=["suite"], sandbox=any_sandbox.name)
    cli("run", config, "--out", "out", "--until-settled")
    before, results = harness.load("out").info, outcomes()
    mend()
    cli("run", config, "--out", "out", "--redo", "task1")
    after = harness.load("out").info
    assert (after.drawing, after.planned, after.redoing, outcomes()) == (before.drawing, before.planned, [], results)
    assert after.tasks["task1"] != before.tasks["task1"] and outcomes("out/redone/1").total() == 2
