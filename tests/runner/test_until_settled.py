import json
import re
from collections import Counter
from pathlib import Path

import pytest

import harness
from tests.support.files import INSTANT, PERFECT, write_config, write_task

HOPELESS = {"mock": {**INSTANT, "solve_rate_routine": 0, "solve_rate_hard": 0, "fault_rate": 0}}
TASKS = 12


@pytest.fixture
def config(tmp_path, any_sandbox, quick_mock):
    for number in range(TASKS):
        write_task(tmp_path / f"suite/task{number}", {"instruction.md": f"Fix add, case {number}."})

    def write(configs=None, user=None, **run):
        settings = {"tasks": ["suite"], "trials": 3, "sandbox": any_sandbox.name, **run}
        return write_config(tmp_path, configs or {"good": PERFECT, "bad": HOPELESS}, user, **settings)

    return write


def summary(folder="out"):
    return json.loads(Path(folder, "summary.json").read_text())


def test_a_settled_run_is_complete_and_resumes_gates_and_joins_a_history(cli, config):
    cli("run", config(budget_tokens=50_000), "--until-settled", "--out", "runs/one", exit_code=3)
    assert summary("runs/one")["stopped"] is None and 0 < len(harness.load("runs/one").episodes) < 2 * TASKS

    resumed = cli("run", config(), "--out", "runs/one")
    assert "Keeping --until-settled" in resumed.stderr and resumed.stdout.startswith("Simulated: use good.")
    found = summary("runs/one")
    assert (found["stopped"], found["complete"], found["recommendation"]["settled"]) == ("settled", True, True)
    assert len(harness.load("runs/one").episodes) == 2 * TASKS
    assert "Nothing to run" in cli("run", config(), "--out", "runs/one").stderr
    assert summary("runs/one")["stopped"] == "settled"

    cli("run", config(until_settled=True), "--out", "runs/two")
    cli("gate", "runs/two", "--baseline", "runs/one", "--against-baseline", "user_minutes", "--set", "attention=0")
    cli("history", "runs", "--out", "history")
    trends = json.loads(Path("history/history.json").read_text())["configs"]
    assert [point["complete"] for trend in trends for point in trend["points"]] == [True] * 4
    assert "alone" in cli("report", "runs/one", "runs/two", "--out", "both", exit_code=2).stderr


def test_one_that_is_settled_against_is_dropped_and_the_rest_go_on_in_whole_blocks(cli, config):
    done = cli(
        "run", config({"a": PERFECT, "b": PERFECT, "bad": HOPELESS}, trials=2), "--until-settled", "--out", "out"
    )
    episodes, found = harness.load("out").episodes, summary()
    assert Counter(one.config for one in episodes) == {"a": 2 * TASKS, "b": 2 * TASKS, "bad": TASKS}
    assert re.search(r"Not settled yet: [ab] leads, but [ab] could still be better .* At most 36 more", done.stderr)
    assert "Running episodes: 36 of " in done.stderr, "the count goes on from one look to the next"
    assert "Dropping bad" in done.stderr and "dropped after 12 tasks" in done.stdout
    assert (found["stopped"], found["complete"], found["recommendation"]["settled"]) == (None, True, False)
    bad = found["configs"][-1]
    assert (bad["rank"], bad["dropped_after"], bad["incomplete"], bad["not_run"]) == (None, TASKS, False, 0)
    assert not any("ncomplete" in text for text in (found["verdict"], *found["warnings"]))


def test_a_prior_draws_disputed_tasks_more_often(cli, config):
    rows = [f"m{model},task{task},{task > 0 or model % 2 == 0}" for model in range(20) for task in range(TASKS)]
    Path("prior.csv").write_text("\n".join(["config,task,passed", *rows]))
    cli("run", config(prior="prior.csv", budget_tokens=1), "--until-settled", "--out", "out", exit_code=3)
    chances = harness.load("out").info.drawing.chances
    assert chances["task0"] == pytest.approx(2 * chances["task1"])


@pytest.mark.parametrize(
    ("settings", "flags", "message"),
    [
        ({}, ["--shard", "1/2"], "cannot work in shards"),
        ({}, ["--task", "task1*"], "cannot settle on 3 tasks"),
        ({"configs": {"good": PERFECT}}, [], "only one"),
        ({"prior": "missing.csv"}, [], "missing.csv: no such file"),
        ({"prior": "other.csv"}, [], "other.csv: has no result for any task"),
    ],
)
def test_where_it_cannot_work_it_says_so_before_spending(cli, config, settings, flags, message):
    Path("other.csv").write_text("config,task,passed\nm,elsewhere,true\n")
    assert message in cli("run", config(**settings), "--until-settled", *flags, "--out", "out", exit_code=2).stderr
    assert not Path("out").exists()


def test_a_run_that_began_in_the_usual_order_is_not_taken_for_a_drawn_one(cli, config):
    cli("run", config(trials=1), "--task", "task0", "--out", "out")
    assert "name this one in `prior`" in cli("run", config(), "--until-settled", "--out", "out", exit_code=2).stderr


def test_a_small_suite_of_uneven_tasks_can_settle_on_one_turn_each(cli, config):
    for number in range(4):
        Path(f"suite/task{number}/task.toml").write_text("hand_minutes = 120\n")
    twins = {"a": PERFECT, "b": {**PERFECT, "same_model_as": "a"}}
    output = cli("run", config(twins), "--until-settled", "--out", "out")
    assert summary()["stopped"] == "settled" and "With money" not in output.stdout
    assert Counter(one.task for one in harness.load("out").episodes) == {f"task{n}": 2 for n in range(TASKS)}


def test_a_draw_that_could_never_settle_is_refused_with_the_trials_that_would_do(cli, config, tmp_path):
    for number in range(TASKS, 31):
        write_task(tmp_path / f"suite/task{number}", {"instruction.md": f"Fix add, case {number}."})
    for number in range(8):
        Path(f"suite/task{number}/task.toml").write_text("hand_minutes = 480\n")
    refused = cli("run", config(trials=1), "--until-settled", "--out", "out", exit_code=2).stderr
    assert "It needs 10 to settle" in refused and not Path("out").exists()
    output = cli("run", config(trials=int(re.search(r"trials = (\d+)", refused)[1])), "--until-settled", "--out", "out")
    assert summary()["stopped"] == "settled" and "With money" not in output.stdout
