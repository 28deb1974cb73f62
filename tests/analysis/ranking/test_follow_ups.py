"""The minutes of made-up episodes with follow-ups. A task takes 30 minutes by hand, and an attempt waits for one."""

from dataclasses import replace

import numpy as np
import pytest

from harness.analysis.ranking.follow_ups import follow_up_fields
from harness.analysis.user_time import TaskMinutes, TaskOutcomes
from harness.config import User
from harness.report.tables.sections import sections
from tests.support.episodes import followed_up, random_episodes, random_follow_ups, series, summary_of, table_of

USER = {"review_share": 0.3, "rereview_share": 0.2, "triage_share": 0.1, "escape_minutes": 100}


@pytest.mark.parametrize(
    ("attempts", "reviewing", "fixing"),
    [
        ("+", 9, 0),
        ("s+", 9 + 6, 2),
        ("a+", 3 + 9, 2),
        ("sa", 9 + 3, 2 + 30),
        ("aa", 3 + 3, 2 + 30),
        ("ssa", 9 + 6 + 3, 4 + 30),
        ("sas", 9 + 3 + 6, 4 + 30 + 100),
    ],
)
def test_each_attempt_is_charged_as_the_formula_says(attempts, reviewing, fixing):
    [config] = summary_of(followed_up("a", attempts), **USER).configs
    parts = {"prompting": 1, "waiting": len(attempts), "reviewing": reviewing, "fixing": fixing}
    assert config.minutes.model_dump() == pytest.approx(parts)


def test_the_summary_says_what_each_attempt_recovered_and_what_a_mistake_cost():
    summary = summary_of(followed_up("a", "+ + s+ sss") + followed_up("b", "+ + + +"))
    config, flawless = summary.config("a"), summary.config("b")
    assert (config.first_try_rate, config.solved_rate, config.follow_ups) == (0.5, 0.75, 0.75)
    assert config.mistake_minutes == pytest.approx((6 + (12 + 30)) / 2)
    curve = np.array([list(one.model_dump().values()) for one in config.attempts])
    assert curve == pytest.approx(np.array([[0.5, 9.5, 24.5], [0.75, 12.5, 20], [0.75, 14, 21.5]]))
    assert config.user_minutes == pytest.approx(21.5)
    assert (flawless.mistake_minutes, flawless.take_over, len(flawless.attempts)) == (None, None, 1)


def test_a_run_with_no_follow_ups_shows_nothing_of_them():
    summary = summary_of(random_episodes(0, tasks=6))
    assert summary_of(random_follow_ups(0, follow_ups=0, tasks=6), max_follow_ups=0).configs == summary.configs
    shown = f"{sections(summary)} {summary.warnings} {summary.sensitivity}".lower()
    assert not [word for word in ("follow", "attempt", "rereview", "take over") if word in shown]


@pytest.mark.parametrize("most", [0, 1])
def test_max_follow_ups_gives_the_figures_of_a_run_that_allowed_no_more(most):
    user = {"bad_call_seconds": 20, "count_retries": True, "hourly_rate_usd": 50, "fix_share": 0.5}
    episodes = random_follow_ups(3, tasks=12, errors=0.1)
    cut = summary_of(episodes, max_follow_ups=most, **user)
    shorter = summary_of(random_follow_ups(3, most, tasks=12, errors=0.1), **user)
    assert (cut.comparisons, cut.sensitivity) == (shorter.comparisons, shorter.sensitivity)
    keys = {"user_minutes", "high", "cost_usd", "errors", "mistake_minutes", "attempts", "take_over"}
    assert [one.model_dump(include=keys) for one in cut.configs] == [
        one.model_dump(include=keys) for one in shorter.configs
    ]
    assert sum(one.spent_usd for one in cut.configs) == pytest.approx(sum(one.cost_usd for one in episodes))
    assert any(f"`max_follow_ups` is {most}" in warning for warning in cut.warnings)


def test_the_break_even_points_are_true_ties():
    episodes = followed_up("slow", "+ + + + s+ s+ a+ sss", 300) + followed_up("fast", "+ + s+ ss+ as+ sss sss sas", 20)
    [pair] = summary_of(episodes).comparisons
    for values in (
        {"fix_share": pair.break_even_fix_share},
        {"fix_share": 0, "escape_minutes": pair.break_even_minutes},
    ):
        assert summary_of(episodes, **values).comparisons[0].delta_minutes == pytest.approx(0, abs=1e-9)


def test_as_many_failures_as_are_affordable_cancel_the_waiting_saved():
    fast = followed_up("fast", "+ + + sss", 0)
    [pair] = summary_of(series("slow", "++++", 600) + fast).comparisons
    assert (pair.affordable_failures, pair.delta_minutes) == pytest.approx((25, 0))


@pytest.mark.parametrize(
    ("tasks", "after", "saving"),
    [("+ sss " * 10, 0, 6), ("s+ sss " * 10, 1, 3), ("+ s+ ss+ sss " * 5, None, 0)],
)
def test_taking_over_is_advised_once_follow_ups_stop_paying(tasks, after, saving):
    advice = summary_of(followed_up("a", tasks)).configs[0].take_over
    assert (advice.after, advice.saving_minutes.value) == (after, pytest.approx(saving))


def test_the_saving_from_taking_over_does_not_flatter_itself():
    """A follow-up costs 6 minutes and saves 30 one time in five, so no limit is better than another."""
    rng, runs = np.random.default_rng(0), 400
    one = TaskOutcomes.of(table_of(series("a", "s" * 22)).rows)
    claimed, in_hindsight = [], []
    for _ in range(runs):
        solved = 1.0 * (rng.random((22, 1)) < 0.2)
        later = replace(one, solved=solved, rereviews=one.silent, wait_seconds=2 * one.wait_seconds, most_follow_ups=1)
        fields = follow_up_fields([TaskMinutes(one, User()), TaskMinutes(later, User())])["a"]
        claimed.append(fields["take_over"].saving_minutes)
        in_hindsight.append(fields["attempts"][-1].user_minutes - min(at.user_minutes for at in fields["attempts"]))
    assert np.mean(in_hindsight) > 0.8
    assert np.mean([saving.value for saving in claimed]) < 0.25
    assert sum((saving.low or 0) > 0 for saving in claimed) / runs <= 0.05
