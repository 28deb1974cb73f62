import json
import shutil
from datetime import UTC, datetime, timedelta
from pathlib import Path
from xml.etree import ElementTree

import pytest

import harness
from harness.records import FailedAttempt, ToolCall, Turn
from harness.report.formats.markdown import escape
from tests.support.episodes import series, store
from tests.support.files import write_config

GOOD, BAD = "+" * 27 + "sss", "+" * 15 + "s" * 15
FAILED = FailedAttempt(kind="server", message="HTTP 500", seconds=1)
EARLIER = datetime(2026, 1, 1, tzinfo=UTC)


def night(name="a", outcomes=GOOD, rate=100, tier=None, faulty=0, wait=60, **more):
    calls = [ToolCall(name="search", fault="schema" if number < faulty else None) for number in range(10)]
    turn = Turn(seconds=1, streamed_tokens=rate, stream_seconds=1, served_tier=tier, calls=calls)
    return series(name, outcomes, wait, **{"turns": [turn], "cost_usd": 0.5, **more})


def statuses(folder="run"):
    return {one["rule"]: one["status"] for one in json.loads(Path(folder, "gate.json").read_text())["checks"]}


@pytest.mark.parametrize(
    ("flag", "limit", "worse"),
    [
        ("--max-user-minutes", 14, {"outcomes": BAD}),
        ("--min-solved-rate", 0.92, {"outcomes": BAD}),
        ("--min-valid-call-rate", 0.95, {"faulty": 2}),
        ("--min-tokens-per-second", 120, {"rate": 80}),
        ("--max-cost-usd", 0.5, {"cost_usd": 0.6}),
        ("--min-tier-served", 0.95, {"tier": "default"}),
        ("--min-availability", 0.95, {"failed_attempts": [FAILED] * 4}),
    ],
)
def test_each_threshold_passes_a_near_miss_and_fails_a_clear_one(cli, flag, limit, worse):
    configs = {"a": {"tier": "priority"}}
    cli("gate", store("good", night(tier="fast"), configs=configs), flag, limit)
    cli("gate", store("bad", night(**{"tier": "fast", **worse}), configs=configs), flag, limit, exit_code=1)
    [failure] = ElementTree.parse("bad/junit.xml").findall(".//testcase[failure]")
    assert failure.get("name").startswith(f"a: {flag[6:].replace('-', '_')} at")
    assert "gate: fail" in Path("bad/summary.md").read_text()


def test_against_a_baseline_it_fails_on_minutes_and_a_pass_says_what_it_could_miss(cli):
    store("pinned", night())
    passed = cli("gate", store("same", night(outcomes=GOOD[::-1])), "--baseline", "pinned").stdout
    assert "could be up to 5.10 min worse, as much as 17 more failures in 100" in " ".join(passed.split())
    assert "could be up to 5.10 min" in Path("same/summary.md").read_text()
    cli("gate", "same", "--baseline", "pinned", "--margin-minutes", 6)
    cli("gate", "same", "--baseline", "pinned", "--margin-minutes", 2, exit_code=3)
    cli("gate", "same", "--baseline", "pinned", "--set", "margin_minutes=2", exit_code=3)
    cli("gate", store("worse", night(outcomes=BAD)), "--baseline", "pinned", exit_code=1)
    cli("gate", "pinned", "--baseline", "worse")


def test_minutes_that_fail_on_the_wait_alone_show_no_interval_around_zero(cli):
    store("pinned", night(), started_at=EARLIER)
    cli("gate", store("run", night(wait=150)), "--baseline", "pinned", exit_code=1)
    [row] = [line for line in Path("run/summary.md").read_text().splitlines() if "FAIL" in line and "minutes" in line]
    assert "It waits clearly longer" in row and "interval" not in row


def test_a_gap_too_small_to_show_is_not_called_worse(cli):
    passed = cli("gate", store("run", night()), "--min-tokens-per-second", 100.5).stdout
    assert "worse," not in passed and "though worse" not in passed


def test_the_gate_and_the_history_say_why_their_minutes_differ_from_a_pooled_ranking(cli):
    twins = {"a": {}, "b": {"same_model_as": "a"}}
    store("runs/one", night() + night("b", "+" * 28 + "ss"), configs=twins)
    for command in (["gate", "runs/one", "--max-user-minutes", 60], ["history", "runs"]):
        assert "ranking pools them, by `same_model_as`" in " ".join(cli(*command).stdout.split())


def test_a_threshold_that_is_missed_within_chance_is_shown_as_missed(cli):
    result = cli("gate", store("run", night()), "--min-solved-rate", 0.95)
    assert "But 1 check came out worse" in result.stdout
    assert "| pass, though worse | a: solved" in Path("run/summary.md").read_text().partition("<details>")[0]


def test_a_slow_night_passes_within_the_tolerance_only(cli):
    flags = ["--baseline", store("pinned", night()), "--set", "hand_scale=0.001"]
    flags += ["--against-baseline", "user_minutes", "--against-baseline", "tokens_per_second"]
    cli("gate", store("busy", night(rate=80, wait=75)), *flags)
    cli("gate", "busy", *flags, "--speed-tolerance", 0.1, exit_code=1)
    assert list(statuses("busy").values()).count("fail") == 2


def pinned(episodes, **settings):
    return store("pinned", episodes, started_at=EARLIER, **settings)


def failed(folder="run"):
    return {rule.split()[0] for rule, status in statuses(folder).items() if status == "fail"}


@pytest.mark.parametrize(
    ("tasks", "tonight", "figure"),
    [
        (60, {"wait": 150}, "wait_seconds"),
        (12, {"wait": 600}, "wait_seconds"),
        (12, {"rate": 39}, "tokens_per_second"),
        (12, {"tier": "default"}, "tier_served"),
        (12, {"failed_attempts": [FAILED] * 4}, "availability"),
    ],
)
def test_a_night_that_solves_everything_fails_if_it_was_served_badly(cli, tasks, tonight, figure):
    usual, configs = {"outcomes": "+" * tasks, "wait": 30, "rate": 160, "tier": "fast"}, {"a": {"tier": "fast"}}
    pinned(night(**usual), configs=configs)
    cli("gate", store("run", night(**usual | tonight), configs=configs), "--baseline", "pinned", exit_code=1)
    assert failed() - {"user_minutes"} == {figure}


def test_a_few_tasks_that_wait_far_longer_fail_the_night(cli):
    store("run", night(wait=1200)[:5] + night()[5:])
    cli("gate", "run", "--baseline", pinned(night()), exit_code=1)


def test_failed_requests_count_in_the_episodes_that_they_ended(cli):
    store("run", night(outcomes="e" * 29 + "+", failed_attempts=[FAILED] * 5))
    cli("gate", "run", "--baseline", pinned(night()), exit_code=1)
    assert failed() == {"availability"}


def test_fewer_and_longer_turns_in_the_same_time_are_no_slowdown(cli):
    pinned(night(turns=[Turn(seconds=1)] * 4))
    cli("gate", store("run", night(wait=61, turns=[Turn(seconds=4)])), "--baseline", "pinned")


def test_the_wait_is_watched_even_where_it_costs_the_user_nothing(cli):
    flags = ["--baseline", pinned(night()), "--set", "attention=0"]
    cli("gate", store("run", night(wait=300)), *flags, exit_code=1)
    cli("gate", "run", *flags, "--against-baseline", "user_minutes")


@pytest.mark.parametrize(("stored", "exit_code"), [({}, 1), ({"min_availability": None}, 0)])
def test_the_default_that_an_older_release_stored_is_no_choice_of_the_users(cli, stored, exit_code):
    store("run", night(failed_attempts=[FAILED] * 4), gate={"against_baseline": ["user_minutes"], **stored})
    cli("gate", "run", "--baseline", pinned(night()), exit_code=exit_code)


def test_the_floor_for_failures_does_not_hide_a_long_wait_from_a_check_of_minutes(cli):
    store("run", night("a", "+" * 12, wait=30) + night("b", "+" * 12, wait=270))
    cli("gate", "run", "--not-worse-than", "b=a", exit_code=1)
    cli("gate", "run", "--not-worse-than", "b=a", "--set", "attention=0")
    cli("gate", "run", "--not-worse-than", "a=b")
    cli("gate", "run", "--max-user-minutes", 10, exit_code=1)
    cli("gate", "run", "--max-user-minutes", 10, "--only", "a")


def test_a_longer_wait_passes_only_if_fewer_mistakes_pay_for_it(cli):
    store("run", night("a", wait=30) + night("careful", "+" * 30, wait=150) + night("slow", GOOD[::-1], wait=150))
    cli("gate", "run", "--not-worse-than", "careful=a")
    cli("gate", "run", "--not-worse-than", "slow=a", exit_code=3)


@pytest.mark.parametrize("how", ["edited", "removed", "renamed"])
def test_a_baseline_that_shares_few_tasks_gives_no_pass(cli, how):
    episodes = night(outcomes="++" + "s" * 58)
    if how == "renamed":
        episodes[2:] = [one.model_copy(update={"task": f"new-{one.task}"}) for one in episodes[2:]]
    info = json.loads((store("run", episodes[:2] if how == "removed" else episodes) / "run.json").read_text())
    for task in list(info["tasks"].values())[2:]:
        task["hash"] = "newer"
    Path("run/run.json").write_text(json.dumps(info))
    result = cli("gate", "run", "--baseline", pinned(night(outcomes="+" * 60)), exit_code=3)
    assert "Only 2 of 60 tasks" in Path("run/summary.md").read_text(), result.stdout


def test_the_first_line_of_a_pass_says_how_many_tasks_were_not_compared(cli):
    cli("gate", store("run", night(outcomes="+" * 20 + "s" * 10)), "--baseline", pinned(night()[:20]))
    assert "Not ruled out: anything on 10 tasks" in Path("run/summary.md").read_text().splitlines()[0]


def test_tasks_that_were_picked_on_purpose_can_be_held_against_the_whole_suite(cli):
    store("run", night()[:12], run={"trials": 1, "select": {"tag": ["smoke"]}})
    cli("gate", "run", "--baseline", pinned(night()))


def test_a_run_does_not_pass_against_itself_or_a_copy_from_before_it_grew(cli):
    shutil.copytree(pinned(night()), "copy")
    store("extended", night() + night(wait=61, trial=2), started_at=EARLIER)
    for run in ("pinned", "copy", "extended"):
        cli("gate", run, "--baseline", "pinned", exit_code=3)
        assert statuses(run)["the baseline is another run"] == "inconclusive"
    cli("gate", store("another", night()), "--baseline", "pinned")


def test_a_baseline_with_another_turn_limit_still_serves(cli):
    pinned(night(), run={"trials": 1, "max_turns": 40})
    result = cli("gate", store("run", night(), run={"trials": 1, "max_turns": 250}), "--baseline", "pinned")
    assert "`max_turns` was 40 and is now 250" in result.stdout


def test_the_first_line_of_a_pass_says_what_was_not_ruled_out(cli):
    store("run", night("standard", "+" * 11 + "s") + night("distilled", "s" * 4 + "+" * 8))
    flags = ["--min-solved-rate", 0.7, "--not-worse-than", "distilled=standard"]
    cli("gate", "run", *flags)
    title = Path("run/summary.md").read_text().splitlines()[0].replace("\\", "")
    assert "pass. Not ruled out: 19.35 min worse (distilled: user_minutes no worse than standard)" in title
    assert "(distilled: solved_rate at least 0.7)" in title
    cli("gate", "run", *flags, "--margin-minutes", 10, exit_code=3)


def test_one_configuration_against_another_is_never_pooled(cli):
    store("run", night("a") + night("b", BAD), configs={"b": {"same_model_as": "a"}})
    cli("gate", "run", "--not-worse-than", "a=b")
    failed = " ".join(cli("gate", "run", "--not-worse-than", "b=a", exit_code=1).stdout.split())
    assert "same_model_as" not in failed.replace("The run's ranking pools them, by `same_model_as`.", "")


def test_the_comment_recommends_what_the_report_does(cli):
    store("run", night("a") + night("b"), configs={"b": {"same_model_as": "a"}})
    cli("gate", "run", "--min-solved-rate", 0.5)
    advice = harness.rank("run").recommendation.text
    assert "declared the same model" in advice and escape(advice) in Path("run/summary.md").read_text()


def test_thresholds_come_from_the_run_or_a_config_and_flags_replace_them(cli, tmp_path):
    store(
        "run", night("a") + night("b", BAD), gate={"min_solved_rate": 0.9, "configs": {"b": {"min_solved_rate": 0.5}}}
    )
    cli("gate", "run")
    cli("gate", "run", "--min-solved-rate", 0.9, exit_code=1)
    cli("gate", "run", "--min-solved-rate", 0.9, "--only", "a")
    config = write_config(tmp_path, {"a": {"mock": "fast"}})
    config.write_text(config.read_text() + "[gate]\nmax_cost_usd = 0.1\n")
    cli("gate", "run", "--config", config, "--out", "elsewhere", exit_code=1)
    assert statuses("elsewhere") == {"the run is complete": "pass", "cost_usd at most 0.1": "fail"}


@pytest.mark.parametrize(
    ("tonight", "before", "reason"),
    [
        (night(outcomes=GOOD[:-1] + "e"), night(), "a has 1 episode that ended in an error"),
        (night() + night("b")[:-2], night() + night("b"), "b has 2 episodes not run"),
        (night(), night() + night("b"), "b has no episodes"),
        (night() + night("b"), night(), "b has no episodes"),
        (night(), night(outcomes="e" * 30), "no finished task"),
        (night(outcomes="ss+"), night(outcomes="+++"), "fewer than 10 tasks"),
    ],
)
def test_missing_data_is_neither_a_pass_nor_a_regression(cli, tonight, before, reason):
    cli("gate", store("run", tonight), "--baseline", store("before", before), exit_code=3)
    suite = ElementTree.parse("run/junit.xml").find("testsuite")
    assert suite.get("failures") == "0" and any(reason in error.get("message") for error in suite.iter("error"))


def test_a_figure_that_is_not_known_never_passes(cli):
    store("run", series("a", GOOD), configs={"a": {"tier": "fast"}})
    for flag in ("--max-cost-usd", "--min-tokens-per-second", "--min-valid-call-rate", "--min-tier-served"):
        cli("gate", "run", flag, 0.5, exit_code=3)


def test_a_stale_run_neither_passes_nor_fails(cli):
    store("run", night(outcomes=BAD), started_at=datetime.now(UTC) - timedelta(hours=30))
    cli("gate", "run", "--max-age-hours", 31)
    cli("gate", "run", "--max-age-hours", 24, exit_code=3)
    cli("gate", "run", "--max-age-hours", 24, "--min-solved-rate", 1, exit_code=3)


def test_changed_tasks_and_corrected_sizes_are_no_regression(cli):
    info = json.loads((store("before", night(outcomes="+" * 30, hand_minutes=5)) / "run.json").read_text())
    for task in range(15, 30):
        info["tasks"][str(task)]["hash"] = "older"
    Path("before/run.json").write_text(json.dumps(info))
    result = cli("gate", store("run", night(outcomes=BAD, hand_minutes=90)), "--baseline", "before")
    assert "changed since the baseline: 15 tasks" in result.stdout


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ([], "nothing to check"),
        (["--min-solved-rate", 80], "`min_solved_rate` should be less than or equal to 1"),
        (["--not-worse-than", "a"], "NAME=OTHER"),
        (["--not-worse-than", "a=a"], "itself"),
        (["--not-worse-than", "a=c"], "no configuration `c`"),
        (["--baseline", "nowhere"], "not a run directory"),
        (["--min-solved-rate", 0.5, "--against-baseline", "cost_usd"], "needs --baseline"),
    ],
)
def test_bad_usage_says_what_to_do(cli, flags, message):
    assert message in cli("gate", store("run", night()), *flags, exit_code=2).stderr
