import io
import re

import numpy as np
import pytest
from scipy import stats

from harness.formatting import spoken
from harness.report import print_summary
from harness.report.formats.markdown import render_markdown
from tests.support.episodes import random_episodes, series, summary_of

TWINS = {"fast": {"same_model_as": "standard"}}


def tiers(seconds_saved, tasks=20):
    standard = series("standard", "+" * tasks, 300, cost_usd=0.1)
    return standard + series("fast", "+" * tasks, 300 - seconds_saved, cost_usd=0.6)


def part(summary, topic):
    return next((one.text for one in summary.recommendation.parts if one.topic == topic), "")


def test_a_lead_of_seconds_does_not_recommend_six_times_the_price():
    summary = summary_of(tiers(7), TWINS)
    found = summary.recommendation
    assert (summary.winner, found.config, found.settled, found.margin_minutes) == ("fast", "standard", True, 1.5)
    assert found.regret_minutes == pytest.approx(7 / 60)
    assert found.text.startswith("Use standard.")
    assert "7 seconds a task for $0.50 more (6 times the price)" in found.text and "over $257" in found.text
    assert "same model as fast" in part(summary, "risk") and "cheapest of those that tie" in part(summary, "choice")


@pytest.mark.parametrize(
    ("seconds_saved", "user", "config"),
    [
        (91, {}, "fast"),
        (89, {}, "standard"),
        (91, {"margin_minutes": 2}, "standard"),
        (91, {"hand_minutes": 60}, "standard"),
        (7, {"hourly_rate_usd": 300}, "fast"),
        (7, {"hourly_rate_usd": 200}, "standard"),
    ],
)
def test_the_margin_or_the_hourly_rate_decides_whether_speed_is_worth_its_price(seconds_saved, user, config):
    assert summary_of(tiers(seconds_saved), TWINS, **user).recommendation.config == config


@pytest.mark.parametrize("unpriced", ["standard", "fast"])
def test_an_unknown_price_is_neither_cheap_nor_dear(unpriced):
    episodes = [one.model_copy(update={"cost_usd": None}) if one.config == unpriced else one for one in tiers(7)]
    assert summary_of(episodes).recommendation.config == "fast"


def test_the_regret_is_the_one_sided_t_bound_at_alpha_shared_among_the_rivals():
    outcomes = {"a": "+++s" * 15, "b": "++s+s" * 12, "c": "+s" * 30}
    found = summary_of([one for name, text in outcomes.items() for one in series(name, text)]).recommendation
    failed = {name: np.array([30 * (letter == "s") for letter in text]) for name, text in outcomes.items()}
    bound = stats.ttest_rel(failed["a"], failed["b"], alternative="less").confidence_interval(0.975).high
    assert (found.config, found.regret_minutes) == ("a", pytest.approx(bound))


def test_the_episodes_that_it_asks_for_do_settle_it():
    def summary(times):
        return summary_of(series("a", "+++s+" * times, cost_usd=1) + series("b", "s+++s" * times, cost_usd=3))

    first = summary(4)
    found = first.recommendation
    assert not found.settled and found.more_usd == 2 * found.more_episodes
    assert "episodes (tries at a task) and $" in part(first, "surer")
    assert summary(4 + found.more_episodes // 10 + 1).recommendation.settled


@pytest.mark.parametrize(("tasks", "sentence"), [(1, "one task cannot show"), (9, "9 tasks are too few")])
def test_a_few_tasks_settle_nothing(tasks, sentence):
    found = summary_of(tiers(7, tasks), TWINS).recommendation
    assert not found.settled and sentence in found.text


def test_errors_that_could_be_failures_unsettle_it():
    clean = series("a", "+" * 30) + series("b", "+s" * 15)
    with_errors = clean + series("a", "e" * 30, trial=2)
    assert summary_of(clean).recommendation.settled
    found = summary_of(with_errors).recommendation
    assert not found.settled and "incomplete" in found.text


def test_nothing_is_recommended_where_nothing_is_ranked():
    assert summary_of(series("a", "ee") + series("b", "ee")).recommendation is None


def test_it_says_when_working_by_hand_is_quicker_and_names_the_assumption_that_would_change_that():
    episodes = series("hasty", "+sssssss" * 5, 60) + series("careful", "+s" * 20, 15 * 60)
    summary = summary_of(episodes)
    assert summary.recommendation.by_hand_is_quicker
    assert summary.recommendation.text.startswith("Working by hand")
    # 2 + 1.125 H against 16 + 0.75 H, and against H
    assert "above 37 minutes, careful is the better model" in part(summary, "assumption")
    assert "above 64 minutes, careful beats working by hand" in part(summary, "assumption")
    assert [summary_of(episodes, hand_minutes=size).recommendation.config for size in (37, 38)] == ["hasty", "careful"]


def test_an_answer_that_holds_at_any_plausible_value_names_no_assumption():
    assert part(summary_of(series("a", "+" * 20, 30) + series("b", "+s" * 10, 600)), "assumption") == ""


@pytest.mark.parametrize("seed", range(5))
def test_the_choice_is_within_its_margin_and_its_regret_covers_what_it_gives_up(seed):
    summary = summary_of(random_episodes(seed, configs=4, tasks=12, trials=1), margin_minutes=8)
    found = summary.recommendation
    behind = summary.config(found.config).ranked_minutes - summary.configs[0].ranked_minutes
    assert behind <= min(found.margin_minutes, found.regret_minutes)
    assert found.settled == (found.regret_minutes <= 8)


@pytest.mark.parametrize(
    ("minutes", "words"),
    [(0.11, "7 seconds"), (0.001, "under a second"), (1, "1 minute"), (1.54, "1.5 minutes"), (150, "2.5 hours")],
)
def test_times_are_in_a_persons_units(minutes, words):
    assert spoken(minutes) == words


class Terminal(io.StringIO):
    def isatty(self):
        return True


@pytest.mark.parametrize("configs", [2, 28])
def test_the_terminal_and_the_markdown_fit_in_30_lines_and_lead_with_the_recommendation(configs, monkeypatch):
    episodes = [
        one.model_copy(update={"config": f"a-vendors-long-model-name-2026@agent-{one.config}"})
        for one in random_episodes(0, configs, tasks=12, trials=1, errors=0.03)
    ]
    summary = summary_of(episodes)
    monkeypatch.setenv("COLUMNS", "80")
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setattr("sys.stdout", screen := Terminal())
    print_summary(summary)
    printed, markdown = re.sub(r"\x1b\[\d*m", "", screen.getvalue()), render_markdown(summary)
    assert max(len(text.splitlines()) for text in (printed, markdown)) < 30
    assert printed.split()[:2] == summary.recommendation.text.split()[:2]
    assert markdown.splitlines()[2].startswith(f"**{summary.recommendation.text.split()[0]} ")
    whole = render_markdown(summary, full=True)
    assert all(f"agent-c{number} " in whole for number in range(configs))
