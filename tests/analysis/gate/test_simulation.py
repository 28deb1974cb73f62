"""How often the gate is wrong, on seeded nights whose truth is known. `pytest -rP` prints the rates."""

import numpy as np
import pytest

from harness.analysis.gate.significance import Sample, decide, gap_in
from harness.analysis.user_time import TaskOutcomes
from harness.config import Gate, User
from harness.suite import load_suite
from tests.support.files import ROOT
from tests.support.simulation import minutes_of_each

NIGHTS = 400
GATE = Gate()
HANDS = np.array([[task.settings.hand_minutes] for task in load_suite(["builtin"], ROOT)])
# The chance of solving each task, from a draw between 0 and 1.
WORLDS = {
    "all alike": lambda u: 0.8 + 0 * u,
    "rare failures": lambda u: 0.98 + 0 * u,
    "graded": lambda u: 1 - u**3,
    "always the same tasks": lambda u: 1.0 * (u > 0.2),
}


def two_nights(rng, chances, trials):
    """Tonight and the baseline. On each, the provider's load moves every task's speed by some 10%."""
    tasks, load = len(chances), rng.lognormal(0, 0.1, 2)
    seconds = rng.lognormal(5, 0.5, (tasks, 1)) * rng.lognormal(0, 0.1, (tasks, 2))
    calls, zeros = rng.poisson(12 * trials, (tasks, 2)) + 1, np.zeros((tasks, 2))
    outcomes = TaskOutcomes(
        configs=["0", "1"],
        tasks=list(range(tasks)),
        hand_minutes=HANDS[:tasks],
        wait_seconds=seconds * load,
        cost_usd=seconds / 500,
        solved=rng.binomial(trials, chances) / trials,
        **dict.fromkeys(["retry_seconds", "faulty_calls", "admitted", "admitted_untouched", "silent_untouched"], zeros),
    )
    ratios = {
        "valid_call_rate": (rng.binomial(calls, 0.97), calls),
        "tokens_per_second": (100 * seconds * rng.lognormal(0, 0.05, (tasks, 2)), seconds * load),
    }
    return outcomes, ratios


def samples_of(nights, user):
    outcomes, ratios = zip(*nights, strict=True)
    return list(map(Sample, minutes_of_each(outcomes, user), ratios))


def fails(gaps):
    return any(status == "fail" for status, _ in decide(gaps, GATE))


@pytest.mark.parametrize("world", WORLDS)
@pytest.mark.parametrize(("tasks", "trials", "user"), [(5, 1, {}), (60, 3, {}), (60, 1, {"hand_scale": 0.001})])
def test_an_unchanged_endpoint_seldom_fails_even_with_thresholds_at_its_true_figures(world, tasks, trials, user):
    rng, alarms, user = np.random.default_rng(0), np.zeros(2), User(**user)
    chances = np.tile(WORLDS[world](rng.random((tasks, 1))), 2)
    truths = {"solved_rate": chances.mean(), "valid_call_rate": 0.97, "tokens_per_second": 100}
    for sample in samples_of([two_nights(rng, chances, trials) for _ in range(NIGHTS)], user):
        gaps = [gap_in(sample, metric, None, GATE.speed_tolerance) for metric in ("user_minutes", "cost_usd", *truths)]
        gaps += [gap_in(sample, metric, truth, GATE.speed_tolerance) for metric, truth in truths.items()]
        alarms += [fails(gaps[:1]), fails(gaps)]
    print("false alarms, of the default check and of eight together:", alarms / NIGHTS)
    assert (alarms / NIGHTS <= 0.05).all()


def catch_rate(world, trials, checks):
    """Of a 20-point drop in one configuration, among as many checks as there are configurations."""
    rng, nights = np.random.default_rng(1), []
    for _ in range(NIGHTS):
        before = WORLDS[world](rng.random((60, 1)))
        worse = before * (1 - 0.2 / before.mean())
        for now in [worse, *[before] * (checks - 1)]:
            nights.append(two_nights(rng, np.hstack([now, before]), trials))
    gaps = [gap_in(sample, "user_minutes", None, GATE.speed_tolerance) for sample in samples_of(nights, User())]
    return np.mean([fails(gaps[start : start + checks]) for start in range(0, len(gaps), checks)]).item()


@pytest.mark.parametrize("world", WORLDS)
def test_a_drop_of_twenty_points_on_sixty_tasks_is_caught_nine_times_in_ten(world):
    rates = [catch_rate(world, 3, checks) for checks in (1, 3)]
    print("caught, among 1 and 3 configurations:", rates, "and with one trial:", catch_rate(world, 1, 1))
    assert min(rates) >= 0.9
