import random

import pytest
from scipy import stats

from harness.report.formats.markdown import render_markdown
from tests.support.episodes import episode, series, summary_of

# quick saves 2 minutes of waiting, costs $1 more and fails 1 task in 20 more
RUN = series("slow", "+" * 20, 180, cost_usd=1) + series("quick", "s" + "+" * 19, 60, cost_usd=2)
TWINS = {"quick": {"same_model_as": "slow"}}


def noisy():
    rng = random.Random(0)
    return [
        episode(name, task, "solved", wait * rng.uniform(0.5, 1.5), cost_usd=usd * rng.uniform(0.8, 1.2))
        for name, wait, usd in (("slow", 180, 1), ("quick", 60, 2))
        for task in range(20)
    ]


def test_costs_grow_with_the_waits_unless_cost_scale_is_set():
    summary = summary_of(RUN, TWINS, wait_scale=10, tasks_per_month=10)
    quick, [pair] = summary.config("quick"), summary.comparisons
    assert (quick.cost_usd, quick.usd_per_month, quick.spent_usd) == pytest.approx((20, 200, 40))
    assert (pair.delta_cost_usd, pair.worth_it_above_usd_per_hour) == pytest.approx((10, 30))
    [pair] = summary_of(RUN, TWINS, wait_scale=10, cost_scale=2, hourly_rate_usd=60).comparisons
    assert (pair.worth_it_above_usd_per_hour, pair.delta_minutes) == pytest.approx((6, -18))


def test_every_break_even_counts_money_when_the_ranking_does():
    [pair] = summary_of(RUN, hourly_rate_usd=60).comparisons
    assert (pair.break_even_minutes, pair.affordable_failures) == pytest.approx((20, 100 / 30))
    assert pair.break_even_interval.high == pytest.approx(summary_of(RUN).comparisons[0].break_even_interval.high / 2)
    assert summary_of(RUN, hourly_rate_usd=60, hand_minutes=20).comparisons[0].delta_minutes == pytest.approx(0)
    dear = summary_of(RUN, hourly_rate_usd=10)
    assert (dear.comparisons[0].break_even_minutes, dear.comparisons[0].affordable_failures) == (None, 0)
    assert "Its extra cost already cancels that" in render_markdown(dear, full=True)


def test_at_each_end_of_the_hourly_rates_interval_the_pairs_own_interval_touches_zero():
    summary = summary_of(noisy(), TWINS)
    rates = summary.comparisons[0].worth_it_interval
    assert summary_of(noisy(), TWINS, hourly_rate_usd=rates.low).comparisons[0].low == pytest.approx(0, abs=1e-9)
    assert summary_of(noisy(), TWINS, hourly_rate_usd=rates.high).comparisons[0].high == pytest.approx(0, abs=1e-9)
    assert f"an hour (95% interval ${rates.low:.3g} to ${rates.high:.3g})" in summary.verdict


def test_an_unsettled_saving_has_no_upper_rate():
    assert summary_of(noisy()).comparisons[0].worth_it_interval.shape == "outside"


def test_the_month_has_intervals():
    summary = summary_of(noisy(), tasks_per_month=600)
    quick, costs = summary.config("quick"), [600 * one.cost_usd for one in noisy() if one.config == "quick"]
    hours, usd = quick.hours_per_month_interval, quick.usd_per_month_interval
    assert (hours.low, hours.high) == pytest.approx((10 * quick.low, 10 * quick.high))
    assert (usd.low, usd.high) == pytest.approx(stats.ttest_1samp(costs, 0).confidence_interval())
    assert f"{usd.low:,.2f} to " in render_markdown(summary, full=True)


def test_no_more_failures_are_affordable_than_are_possible():
    [pair] = summary_of(series("slow", "+++s", 6000) + series("quick", "++++", 60)).comparisons
    assert (pair.affordable_failures, pair.affordable_failures_capped) == (75, True)
