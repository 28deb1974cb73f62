"""How often a run that stops early is wrong, in seeded simulations. `pytest -rP` prints the rates."""

import numpy as np
import pandas as pd
import pytest

from tests.support.files import shared
from tests.support.settling import World, rates_over

pytestmark = pytest.mark.slow
RUNS = 200
TASKS = 300
EVEN = np.full(TASKS, 30.0)


def waits(*minutes):
    return np.tile(60.0 * np.array(minutes), (TASKS, 1))


def graded(rng):
    return np.tile(rng.beta(0.8, 0.4, (TASKS, 1)), 3)


def identical(rng):
    return World(EVEN, graded(rng), waits(3, 3, 3))


def two_just_past_the_margin(rng):
    return World(EVEN, graded(rng), waits(3, 4.55, 4.55))


def rare_failures(rng):
    """The faster two always fail one task in twelve."""
    solving = np.ones((TASKS, 3))
    solving[:25, 1] = solving[25:50, 2] = 0
    return World(EVEN, solving, waits(3, 2.1, 2.1))


def a_few_huge_tasks(rng):
    """The faster two fail only on three tasks, which are 16 times the usual size."""
    hand, solving = EVEN.copy(), np.full((TASKS, 3), 0.97)
    hand[:3], solving[:3, 1:] = 480, 0.3
    return World(hand, solving, waits(3, 1.4, 1.4))


def a_misleading_prior(rng):
    """The prior says that every model solves the very tasks on which the faster two fail."""
    solving = np.ones((TASKS, 3))
    solving[:20, 1] = solving[20:40, 2] = 0
    return World(EVEN, solving, waits(3, 2.6, 2.6), prior=np.where(np.arange(TASKS) < TASKS / 2, 0.99, 0.5))


def a_small_suite(rng):
    hand = rng.choice([10.0, 20, 45, 120], 20)
    return World(hand, graded(rng)[:20], waits(3, 4.55, 9)[:20], trials=5)


def a_dozen_tasks_and_one_is_huge(rng):
    """Each has one turn first. The best fails small tasks, and the others mostly fail the huge one."""
    hand, solving = np.full(12, 10.0), np.ones((12, 3))
    hand[0], solving[0, 1:], solving[1:, 0] = 240, 0.5, 0.1
    return World(hand, solving, waits(3, 3, 3)[:12], trials=3)


WORLDS = [identical, two_just_past_the_margin, rare_failures, a_few_huge_tasks, a_misleading_prior]
WORLDS += [a_small_suite, a_dozen_tasks_and_one_is_huge]


@pytest.mark.parametrize("world", WORLDS)
def test_a_settled_pick_is_seldom_wrong_and_its_intervals_hold(world):
    rates = rates_over(world, RUNS)
    assert rates["settled and wrong"] <= 0.05
    assert rates["regret exceeded"] <= 0.05
    assert rates["covered"] >= 0.95


def replay(with_prior, with_costs=False):
    """Three of the best 12 models, at 8 seconds a call. A task that is drawn again gives the same result."""
    table = pd.read_csv(shared("swe-bench-verified-results.csv"))
    passed, calls, cost, hand = (
        table.pivot(index="task", columns="config", values=name).fillna(0).to_numpy(float)
        for name in ("passed", "calls", "cost_usd", "hand_minutes")
    )
    best = np.argsort(World(hand[:, 0], passed, 8 * calls).truth)[:12]

    def world(rng):
        picked = rng.choice(best, 3, replace=False)
        others = np.delete(passed, picked, axis=1)
        prior = (others.sum(axis=1) + 0.5) / (others.shape[1] + 1) if with_prior else None
        return World(
            hand[:, 0], passed[:, picked], 8 * calls[:, picked], prior, cost[:, picked] if with_costs else None
        )

    return world


@pytest.mark.parametrize(("with_prior", "most_episodes"), [(False, 600), (True, 500)])
def test_real_results_settle_on_a_fraction_of_their_episodes(with_prior, most_episodes):
    rates = rates_over(replay(with_prior), RUNS)
    assert rates["episodes"] <= most_episodes
    assert rates["wrong"] <= 0.05
    assert rates["covered"] >= 0.95
