"""One configuration's trouble stays its own."""

import pytest

from tests.support.episodes import episode, series, summary_of

# b fails 5 more in 40. That is clear alone, and would not be at a third of alpha.
A, B = series("a", "+" * 40, 60, cost_usd=1), series("b", "+" * 35 + "s" * 5, 70, cost_usd=1.1)
TROUBLES = {
    "stopped after three": series("c", "+++", cost_usd=1),
    "errors after three": series("c", "+++" + "e" * 37, cost_usd=1),
    "stopped halfway": series("c", "+" * 20, cost_usd=1),
    "lacks two tasks": series("c", "+" * 35 + "sss", cost_usd=1),
    "one trial in error": [*series("c", "+" * 37 + "sss", cost_usd=1), episode("c", 0, "error", trial=1)],
    "no times": series("c", "+" * 37 + "sss", None, cost_usd=1),
    "no cost": series("c", "+" * 37 + "sss"),
    "other tasks": [episode("c", f"other-{task}", hand_minutes=task + 1, cost_usd=1) for task in range(50)],
}


@pytest.mark.parametrize("trouble", TROUBLES)
def test_a_third_configurations_trouble_changes_nothing_between_two_others(trouble):
    [alone] = summary_of(A + B, hourly_rate_usd=60).comparisons
    assert alone.verdict == "worse"
    assert summary_of(A + B + TROUBLES[trouble], hourly_rate_usd=60).comparisons[0] == alone


@pytest.mark.parametrize("outcomes", ["s" * 15, "s" * 38, "+s+"])
def test_an_incomplete_twin_neither_joins_nor_refutes_the_pooling_of_others(outcomes):
    twins, run = {"b": {"same_model_as": "a"}}, series("a", "+" * 40) + series("b", "+" * 39 + "s", 30)
    run += series("d", "+s" * 20)
    with_c = summary_of(run + series("c", outcomes), {**twins, "c": {"same_model_as": "a"}})
    assert [pair for pair in with_c.comparisons if pair.config != "c"] == summary_of(run, twins).comparisons


def test_one_that_stopped_early_is_shown_as_incomplete_and_the_ranking_stands():
    alone, summary = summary_of(A + B), summary_of(A + B + series("c", "+++", 1))
    assert (summary.winner, summary.tasks, summary.complete) == ("a", 40, False)
    assert summary.configs[:2] == alone.configs
    c = summary.config("c")
    assert (c.rank, c.user_minutes, c.incomplete, c.tasks) == (None, None, True, 3)
    assert [pair.tasks for pair in summary.comparisons] == [40, 3, 3]
    assert summary.verdict.endswith("Incomplete, and not ranked: c.")


def test_one_that_lacks_a_hard_task_is_ranked_on_the_same_tasks_as_the_others():
    summary = summary_of(series("a", "+" * 19 + "s") + series("b", "+" * 19 + "s") + series("c", "+" * 19, 61))
    assert [(config.name, config.rank) for config in summary.configs] == [("a", 1), ("b", 1), ("c", 3)]
    assert summary.comparisons[0].tasks == 20


@pytest.mark.parametrize("others", [[], series("b", "s" * 60)])
def test_one_with_few_tasks_is_never_the_winner_and_nor_is_one_that_it_beats(others):
    summary = summary_of(series("a", "s" * 15 + "+" * 45) + others + series("c", "+" * 15))
    assert (summary.winner, summary.leaders, summary.config("c").rank) == (None, ["a"], None)
    assert "a loses to c" in summary.verdict


def test_the_winner_follows_the_pairs_where_the_ranking_must_leave_money_out():
    run = series("a", "+" * 30, 60, cost_usd=20) + series("b", "+" * 30, 70, cost_usd=1) + series("c", "s" * 30)
    summary = summary_of(run, hourly_rate_usd=50)
    assert summary.winner == "b"
    assert "money counted" in summary.verdict


def test_a_lead_is_worded_from_the_pairs_own_figures():
    run = series("a", "+" * 30, 60, cost_usd=2) + series("b", "+" * 30, 70, cost_usd=1) + series("c", "s" * 30)
    assert "b leads a by 1.0 minutes" in summary_of(run, hourly_rate_usd=50).verdict


def test_an_exact_tie_is_called_a_tie():
    run = series("a", "+" * 12, 120) + series("b", "+" * 12, 60)
    assert summary_of(run, {"b": {"same_model_as": "a"}}, attention=0).verdict == "Either will do: a and b tie."
    assert "a and b tie (95% interval" in summary_of(run, attention=0).verdict


@pytest.mark.parametrize(
    ("reasons", "keys"),
    [
        (["turn_limit"], []),
        (["turn_limit"] * 2, ["max_turns"]),
        (["time_limit", "output_limit"], ["max_episode_seconds", "max_output_tokens"]),
    ],
)
def test_a_warning_names_the_limits_that_end_over_one_episode_in_twenty(reasons, keys):
    stopped = [episode("a", task, "admitted", end_reason=reason) for task, reason in enumerate(reasons)]
    warnings = summary_of(series("a", "+" * 20) + stopped).warnings
    assert len(warnings) == bool(keys)
    assert all(f"`{key}`" in warnings[0] for key in keys)
