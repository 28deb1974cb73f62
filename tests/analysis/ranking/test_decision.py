import random

import pytest

from harness.config import User
from harness.records import ToolCall, Turn
from tests.support.episodes import episode, series, summary_of

# quick saves 2 minutes of waiting and fails 1 task in 20 more
RUN = series("slow", "+" * 20, 180, cost_usd=1) + series("quick", "s" + "+" * 19, 60, cost_usd=2)


def test_break_even_both_ways():
    [pair] = summary_of(RUN).comparisons
    assert (pair.waiting.value, pair.mistakes.value) == pytest.approx((-2, 1.5))
    assert (pair.break_even_minutes, pair.break_even_fix_share) == pytest.approx((40, 40 / 30))
    assert (pair.faster, pair.affordable_failures) == ("quick", pytest.approx(100 * 2 / 30))
    assert pair.break_even_interval.shape == "outside"
    assert summary_of(RUN, attention=0.5).comparisons[0].break_even_minutes == pytest.approx(20)


def test_there_is_no_break_even_where_one_side_wins_on_both():
    [pair] = summary_of(series("a", "s+", 120) + series("b", "++", 60)).comparisons
    assert (pair.break_even_minutes, pair.break_even_fix_share) == (None, None)


def test_the_fix_share_takes_account_of_which_tasks_failed():
    run = [episode("slow", task, "solved", 180, hand_minutes=hand) for task, hand in (("big", 100), ("small", 10))]
    run += [
        episode("quick", "big", "silent", 60, hand_minutes=100),
        episode("quick", "small", "solved", 60, hand_minutes=10),
    ]
    summary = summary_of(run)
    assert summary.hand_minutes_vary
    assert (summary.comparisons[0].break_even_minutes, summary.comparisons[0].break_even_fix_share) == pytest.approx(
        (4, 0.04)
    )


def test_money_by_the_hour_and_by_the_month():
    summary = summary_of(RUN, tasks_per_month=600)
    [pair], quick = summary.comparisons, summary.config("quick")
    assert (pair.dearer, pair.worth_it_above_usd_per_hour) == ("quick", pytest.approx(120))
    assert (pair.delta_hours_per_month, pair.delta_usd_per_month) == pytest.approx((-5, 600))
    assert (quick.hours_per_month, quick.usd_per_month) == pytest.approx((110, 1200))


def test_the_range_over_which_the_first_stays_first():
    ranges = {one.key: (one.low, one.high) for one in summary_of(RUN).sensitivity}
    assert ranges["fix_share"] == (None, pytest.approx(4 / 3))
    assert ranges["attention"] == (pytest.approx(0.75), None)
    assert ranges["escape_minutes"] == (None, pytest.approx(10))
    assert ranges["hand_minutes"] == (None, pytest.approx(40))
    assert ranges["hourly_rate_usd"] == (pytest.approx(120), None)
    assert ranges["review_share"] == (None, None)


def test_a_preset_sets_defaults_and_a_key_overrides_it():
    assert [summary_of(RUN, preset=preset).configs[0].name for preset in ("watching", "background")] == [
        "quick",
        "slow",
    ]
    user = User(preset="background", attention=0.3)
    assert (user.attention, user.prompt_minutes) == (0.3, 2)
    assert user.with_values({"preset": "Watching"}, "test").model_dump() == User(preset="watching").model_dump()


def test_a_margin_makes_a_small_sure_difference_equivalent():
    run = series("a", "+" * 100, 60) + series("b", "+" * 100, 70)
    assert [summary_of(run, margin_minutes=margin).comparisons[0].verdict for margin in (0.5, 2)] == [
        "unclear",
        "equivalent",
    ]


def test_holm_withholds_a_verdict_that_one_interval_alone_would_give():
    pair = series("a", "+" * 40) + series("b", "s" * 5 + "+" * 35)
    assert summary_of(pair).comparisons[0].verdict == "worse"
    first = summary_of(pair + series("c", "+" * 40) + series("d", "+" * 40)).comparisons[0]
    assert (first.verdict, first.low > 0) == ("unclear", True)


def test_warnings_where_retries_or_errors_would_change_the_first():
    retried = summary_of(series("a", "++", 60, retry_seconds=600) + series("b", "++", 120))
    assert any("Counting retries as waiting would put b first" in warning for warning in retried.warnings)
    broken = summary_of(series("a", "+e", 60) + series("b", "++", 120))
    assert any("Counting errors as failures would put b first" in warning for warning in broken.warnings)


def test_recovery_after_a_faulty_call():
    def turns(faults):
        return [
            Turn(seconds=1, calls=[ToolCall(name="x", fault="schema" if letter == "x" else None)]) for letter in faults
        ]

    [config] = summary_of(
        [
            episode("a", 1, turns=turns("xx.")),
            episode("a", 2, "admitted", turns=turns(".x")),
            episode("a", 3, turns=turns(".")),
        ]
    ).configs
    assert (config.recovery_rate, config.solved_after_fault_rate) == (pytest.approx(1 / 3), 0.5)


def test_routing_by_label_finds_a_real_split():
    run = []
    for task in range(120):
        level = "hard" if task % 2 else "routine"
        run += [
            episode("full", task, "solved", 240, difficulty=level),
            episode("fast", task, "silent" if task % 4 == 1 else "solved", 60, difficulty=level),
        ]
    advice = summary_of(run).routing
    [way] = advice.ways
    assert (advice.fast, advice.full, way.by, way.saving_minutes.value) == (
        "fast",
        "full",
        "difficulty",
        pytest.approx(1.5),
    )
    assert {label.label: label.safe for label in way.labels} == {"hard": "no", "routine": "yes"}


def test_routing_on_labels_that_mean_nothing_does_not_flatter_itself():
    rng, savings = random.Random(0), []
    for _ in range(25):
        outcomes = {(name, task): rng.choice(["solved", "silent"]) for name in ("full", "fast") for task in range(40)}
        run = [
            episode(name, task, outcome, 60 + (name == "full"), kind=f"k{task % 10}")
            for (name, task), outcome in outcomes.items()
        ]
        savings.append(summary_of(run).routing.ways[0].saving_minutes.value)
    assert sum(savings) / len(savings) < 0, "choosing each label's route with hindsight would show about 3 minutes"
