import random

import pytest
from scipy import stats

from harness.records import ToolCall, Turn
from tests.support.episodes import episode, series, summary_of


@pytest.mark.parametrize(
    ("outcome", "fields", "user", "minutes"),
    [
        ("solved", {}, {}, 1 + 2 + 7.5),
        ("admitted", {}, {}, 1 + 2 + 3 + 30),
        ("silent", {}, {"escape_minutes": 100}, 1 + 2 + 7.5 + 30 + 100),
        ("solved", {"hand_minutes": 8}, {"hand_scale": 2, "wait_scale": 3, "attention": 0.5}, 1 + 3 + 4),
        ("silent", {"files_changed": 1}, {"fix_share": 0.5}, 1 + 2 + 7.5 + 15),
        ("silent", {"files_changed": 0}, {"fix_share": 0.5}, 1 + 2 + 7.5 + 30),
        ("solved", {"retry_seconds": 60}, {}, 1 + 2 + 7.5),
        ("solved", {"retry_seconds": 60}, {"count_retries": True}, 1 + 3 + 7.5),
        (
            "solved",
            {"turns": [Turn(seconds=1, calls=[ToolCall(name="x", fault="repeat")] * 2)]},
            {"bad_call_seconds": 30},
            11.5,
        ),
    ],
)
def test_the_user_time_formula(outcome, fields, user, minutes):
    [config] = summary_of([episode("a", "t", outcome, 120, **fields)], **user).configs
    assert config.user_minutes == pytest.approx(minutes)
    assert sum(dict(config.minutes).values()) == pytest.approx(minutes)


def test_trials_are_averaged_within_a_task_first():
    episodes = [episode("a", "x", trial=trial) for trial in (1, 2, 3)] + [episode("a", "y", "silent")]
    assert summary_of(episodes).configs[0].solved_rate == 0.5


def test_a_later_line_replaces_an_earlier_one_but_its_spending_counts():
    [config] = summary_of([episode("a", "t", "error", cost_usd=1), episode("a", "t", cost_usd=2)]).configs
    assert (config.episodes, config.errors, config.cost_usd, config.spent_usd) == (1, 0, 2, 3)


def test_only_common_tasks_are_ranked_and_a_dead_endpoint_spoils_nothing():
    summary = summary_of(series("a", "++s") + series("b", "++e") + series("dead", "eee"))
    assert summary.tasks == 2
    assert [(config.rank, config.solved_rate) for config in summary.configs] == [(1, 1), (1, 1), (None, None)]
    assert not summary.complete


def test_an_unknown_cost_is_never_averaged_away():
    [config] = summary_of(
        [episode("a", "x", cost_usd=1), episode("a", "x", trial=2), episode("a", "y", cost_usd=1)]
    ).configs
    assert config.cost_usd is None


def test_rates_are_total_tokens_over_total_time():
    turns = [
        Turn(seconds=1, streamed_tokens=100, stream_seconds=1),
        Turn(seconds=9, streamed_tokens=90, stream_seconds=9),
        Turn(seconds=1),
    ]
    [config] = summary_of([episode("a", "t", turns=turns)]).configs
    assert (config.tokens_per_second, config.rated_turn_share) == (19, pytest.approx(2 / 3))


def test_the_interval_is_a_paired_t_interval_where_the_floor_does_not_bind():
    rng = random.Random(1)
    waits = [[rng.uniform(0, 60) for _ in range(30)] for _ in "ab"]
    [pair] = summary_of(
        [
            episode(name, task, "solved", 60 * w)
            for name, row in zip("ab", waits, strict=True)
            for task, w in enumerate(row)
        ]
    ).comparisons
    assert (pair.low, pair.high) == pytest.approx(stats.ttest_rel(waits[1], waits[0]).confidence_interval())


def test_the_floor_keeps_a_small_clean_run_from_crowning_the_faster_model():
    summary = summary_of(series("slow", "+" * 12, 120) + series("quick", "+" * 12, 60))
    [pair] = summary.comparisons
    assert pair.high == pytest.approx(-1 + stats.t.ppf(0.975, 11) * (2 * 30**2 / 11 / 12) ** 0.5)
    assert (pair.verdict, summary.winner, summary.leaders) == ("unclear", None, ["quick", "slow"])
    assert "more tasks" in summary.verdict


@pytest.mark.parametrize(("tasks", "verdict"), [(9, "unclear"), (10, "worse")])
def test_no_verdict_is_given_below_ten_tasks(tasks, verdict):
    assert summary_of(series("a", "+" * tasks) + series("b", "s" * tasks)).comparisons[0].verdict == verdict


def test_every_pair_is_compared_and_the_baseline_is_always_against():
    summary = summary_of([one for name in "abc" for one in series(name, "+")], baseline="b")
    assert [(pair.config, pair.against) for pair in summary.comparisons] == [("a", "b"), ("c", "b"), ("c", "a")]


def test_a_verdict_that_the_errors_could_overturn_is_withdrawn():
    summary = summary_of(series("a", "s" * 12 + "+" * 12) + series("b", "+" * 12 + "e" * 12))
    assert summary.comparisons[0].high < 0
    assert summary.comparisons[0].verdict == "unclear"
    assert any("Counting errors" in warning for warning in summary.warnings)


def test_same_model_as_lets_waiting_decide_until_the_data_disagree():
    same = {"b": {"same_model_as": "a"}}
    summary = summary_of(series("a", "+" * 12, 120) + series("b", "s" + "+" * 11, 60), same)
    assert (summary.winner, summary.comparisons[0].delta_minutes) == ("b", pytest.approx(-1))
    assert "if quality is equal" in summary.verdict
    assert summary.comparisons[0].unpooled.value == pytest.approx(1.5)
    summary = summary_of(series("a", "+" * 12, 120) + series("b", "s" * 9 + "+++", 60), same)
    assert (summary.winner, summary.comparisons[0].pooled) == ("a", False)


def test_an_hourly_rate_brings_money_into_the_ranking():
    episodes = series("cheap", "++", 120, cost_usd=0) + series("dear", "++", 60, cost_usd=2)
    assert [summary_of(episodes, hourly_rate_usd=rate).configs[0].name for rate in (119, 121)] == ["cheap", "dear"]
