import random

import pytest

from harness.config import User
from harness.usage.costs import Bill, Tokens, list_price
from harness.usage.projection import project
from harness.usage.summary import Label
from tests.support.agent_logs import OPUS, START, answers, pi, pi_answers, result, says, usage_of, write


@pytest.mark.parametrize(
    ("provider", "model", "tier"),
    [("anthropic", OPUS, "fast"), ("anthropic", "claude-sonnet-4-5", "standard"), ("openai", "gpt-5.5", None)],
)
def test_pricing_in_batches_equals_pricing_each_request(provider, model, tier):
    rng, label = random.Random(0), Label("agent", model, tier)
    bill, expected = Bill(label), 0
    for _ in range(60):
        used = Tokens(rng.randrange(1, 5000), rng.randrange(400_000), output=rng.randrange(3000))
        bill.add(used, START, provider, None, False)
        expected += list_price(label, provider, used, START)
    assert bill.cost() == pytest.approx(expected, rel=1e-9)


def test_a_tier_before_the_day_of_its_first_listed_price_is_not_priced_as_standard():
    september = START - 90 * 86_400
    assert list_price(Label("codex", "gpt-5.5", "standard"), "openai", Tokens(1000), september) == pytest.approx(0.005)
    assert list_price(Label("codex", "gpt-5.5", "fast"), "openai", Tokens(1000), september) is None


def test_a_cost_of_zero_for_an_unlisted_model_is_unknown_and_its_path_is_dropped(tmp_path):
    summary = usage_of(write(tmp_path / "a.jsonl", pi(0, "user"), pi_answers(0, 9, cost=0, model="/models/me/x.gguf")))
    assert (summary.rows[0].model, summary.rows[0].cost_usd, summary.total.cost_usd) == ("x.gguf", None, None)
    effect = project(summary.rows, 3, 2).total
    assert (effect.hours_saved, effect.extra_usd, effect.break_even_hourly_rate_usd) == (
        pytest.approx(6 / 3600),
        None,
        None,
    )


def test_a_projection_speeds_up_only_generation_that_people_wait_for_on_a_standard_tier(tmp_path):
    write(tmp_path / "a.jsonl", says(0), answers(400, 1, "tool_use"), result(1000), answers(1200, 2))
    write(tmp_path / "b.jsonl", says(2000, session="b"), answers(2100, 3, speed="fast", session="b"))
    write(tmp_path / "c.jsonl", says(3000, session="c", entrypoint="sdk-cli"), answers(3900, 4, session="c"))
    write(tmp_path / "d.jsonl", says(4000, session="d"), says(4001, "[Request interrupted by user]", session="d"))
    summary = usage_of(tmp_path)
    standard, fast = (
        list_price(Label("", OPUS, tier), "anthropic", Tokens(1000, output=100), START) for tier in (None, "fast")
    )
    assert summary.total.cost_usd == pytest.approx(3 * standard + fast)
    projection = project(summary.rows, 2.5, 2)
    assert projection.total.hours_saved == pytest.approx(0.1)
    assert projection.total.extra_usd == pytest.approx(2 * standard)
    assert projection.total.break_even_hourly_rate_usd == pytest.approx(20 * standard)
    assert projection.already_fast.hours_saved == pytest.approx(150 / 3600)
    assert projection.already_fast.extra_usd == pytest.approx(fast / 2)
    assert "never pays" in project(summary.rows, 1, 2).text
    assert project([row for row in summary.rows if row.tier == "fast"], 2.5, 2).total is None


def test_unpriced_work_is_kept_out_of_the_rate_for_priced_work(tmp_path):
    write(tmp_path / "a.jsonl", pi(0, "user"), pi_answers(0, 720, cost=3))
    write(tmp_path / "b.jsonl", pi(1, "user"), pi_answers(1, 721, cost=0, model="other"))
    summary = usage_of(tmp_path)
    projection = project(summary.rows, 2, 2)
    assert (projection.total.hours_saved, projection.total.extra_usd) == (pytest.approx(0.2), None)
    assert projection.priced.break_even_hourly_rate_usd == pytest.approx(30)
    assert summary.overlap_seconds == 719
    assert any("side by side" in warning for warning in summary.warnings)


@pytest.mark.parametrize(("days", "expected"), [(19, {}), (21, {"prompt_minutes": 0.75, "tasks_per_month": 31.5})])
def test_replies_are_grouped_by_the_wait_and_values_are_suggested_only_from_enough(tmp_path, days, expected):
    for day in range(days):
        at = day * 86_400
        rows = [
            row
            for start, end in ((0, 10), (55, 355), (655, 660))
            for row in (pi(at + start, "user"), pi_answers(at + start, at + end))
        ]
        write(tmp_path / f"{day}.jsonl", *rows)
    summary = usage_of(tmp_path)
    replies = [(one.replies, one.median_seconds, one.within_a_minute) for one in summary.replies]
    assert replies == [(days, 45, 1), (0, None, None), (days, 300, 0), (0, None, None), (0, None, None)]
    suggested = {one.key: one.value for one in summary.suggestions}
    assert suggested == expected
    User(**suggested)
