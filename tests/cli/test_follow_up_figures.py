"""The commands that read stored runs, on made-up episodes with follow-ups."""

import json
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest

import harness
from harness.records import Turn
from tests.support.episodes import followed_up, series, store, summary_of

HEADER = "config,task,trial,attempt,outcome,wait_seconds,cost_usd\n"


def read(path):
    return json.loads(Path(path).read_text())


def on(night):
    return datetime(2026, 1, 1, tzinfo=UTC) + timedelta(days=night)


def test_the_terminal_and_the_markdown_say_what_a_mistake_cost_and_when_to_take_over(cli):
    output = cli("report", store("run", followed_up("a", "s+ sss " * 15)), "--full").output
    assert "| a | 0% | 50% | 1.50 | 24.0 | after 1 follow-up (unclear) | 3.00 |" in Path("run/summary.md").read_text()
    assert "| a | 2 | 50% | 15.5 | 30.5 |" in Path("run/summary.md").read_text()
    assert "after 1 follow-up" in output


def test_the_gate_sees_a_fall_that_follow_ups_hide_from_the_solve_rate(cli):
    store("before", followed_up("a", "+ " * 30 + "s+", 0), started_at=on(0))
    store("run", followed_up("a", "+ " * 18 + "s+ " * 13, 0), started_at=on(1))
    assert "more of its attempts fail" in cli("gate", "run", "--baseline", "before", exit_code=1).output
    cli("gate", "run", "--min-solved-rate", 0.95)
    cli("gate", "run", "--min-solved-rate", 0.95, "--set", "max_follow_ups=0", exit_code=1)


def test_turning_follow_ups_on_is_no_regression(cli):
    store("before", series("a", "s" * 20), started_at=on(0))
    store("run", followed_up("a", "sss " * 20), started_at=on(1))
    assert "compared on at most 0 follow-ups" in cli("gate", "run", "--baseline", "before").output


def test_history_prices_follow_ups_and_can_cut_them_from_its_cache(cli):
    for night in range(8):
        store(f"runs/{night}", followed_up("a", "+ " * 39 + "s+" if night < 4 else "+ s+ " * 20), started_at=on(night))
    for flags, minutes in [((), 12.5), (("--set", "max_follow_ups=0"), 24.5)]:
        cli("history", "runs", *flags)
        history = read("runs/history.json")
        assert history["configs"][0]["points"][-1]["user_minutes"] == pytest.approx(minutes)
        if not flags:
            assert (4, "first_try_rate") in [(one["night"], one["figure"]) for one in history["changes"]]


def test_a_projection_retimes_each_attempt(cli):
    turn = Turn(seconds=60, output_tokens=601, streamed_tokens=600, stream_seconds=60, tokens_per_second=10)
    store("run", followed_up("a", "ss+ ss+", turns=[turn]))
    for most, minutes in [("none", 1.5), (1, 1)]:
        cli("whatif", "run", "--set", "tokens_per_second=20", "--set", f"max_follow_ups={most}", "--out", "out")
        assert read("out/summary.json")["configs"][0]["wait_minutes"] == pytest.approx(minutes)


def test_a_scenario_gives_the_mean_of_the_episodes_that_it_describes(cli):
    numbers = {"tokens_per_second": 200, "failure_rate": 0.5, "admitted_share": 0.5, "recovery_rate": 0.5}
    flags = [f"--set=a.{key}={value}" for key, value in {**numbers, "follow_ups": 2}.items()]
    cli("whatif", *flags, "--out", "out")
    words = "+ " * 32 + "s+ a+ " * 8 + "ss+ sa+ as+ aa+ " * 2 + "sss ssa sas saa ass asa aas aaa"
    [assumed], [measured] = read("out/summary.json")["configs"], summary_of(followed_up("a", words)).configs
    for key in ("user_minutes", "solved_rate", "first_try_rate", "follow_ups", "mistake_minutes"):
        assert assumed[key] == pytest.approx(getattr(measured, key))
    assert "needs `recovery_rate`" in cli("whatif", "--set", "follow_ups=1", exit_code=2).output


def test_an_import_joins_a_trial_s_attempts_in_any_order(cli):
    Path("in.csv").write_text(HEADER + "a,t,1,2,solved,30,0.5\na,t,2,,solved,5,1\na,t,1,1,admitted,60,1\n")
    cli("import", "in.csv", "--out", "out")
    first, second = harness.load("out").episodes
    assert (first.outcome, first.wait_seconds, first.cost_usd, len(second.attempts)) == ("solved", 90, 1.5, 1)
    assert [(one.outcome, one.wait_seconds) for one in first.attempts] == [("admitted", 60), ("solved", 30)]
    assert read("out/summary.json")["configs"][0]["first_try_rate"] == 0.5


@pytest.mark.parametrize(
    ("second", "first", "problem"),
    [
        ("3", "silent", "have no attempt 2"),
        ("1", "silent", "attempt are on line 2"),
        ("2", "solved", "follows one whose outcome is `solved`, on line 2"),
        ("2", "error", "follows one whose outcome is `error`"),
        ("0", "silent", "`attempt` is 0"),
        ("two", "silent", "`attempt` is 'two'"),
    ],
)
def test_attempts_that_cannot_have_happened_are_refused(cli, second, first, problem):
    Path("in.csv").write_text(f"{HEADER}a,t,1,1,{first},1,1\na,t,1,{second},solved,1,1\n")
    output = cli("import", "in.csv", "--out", "out", exit_code=2).output
    assert "in.csv: line 3" in output
    assert problem in output
    assert not Path("out").exists()
