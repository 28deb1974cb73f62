"""The statistics, checked on worlds whose truth is known. Every world is seeded. `pytest -rP` prints the rates."""

from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest

from harness.analysis.ranking import significance
from harness.analysis.ranking.pairs import Pair, Pairs
from harness.analysis.user_time import TaskMinutes, TaskOutcomes
from harness.config import User
from tests.support.simulation import minutes_of_each

RUNS, COVERAGE_RUNS = 1000, 400
# Each world gives, for any tasks drawn from it, the chance that two configurations fail on each.
WORLDS = {
    "common": lambda u: (0.3 + 0 * u, 0.4 + 0 * u),
    "rare": lambda u: (0.01 + 0 * u, 0.04 + 0 * u),
    "always the same tasks": lambda u: (1.0 * (u < 0.1), 1.0 * (u < 0.2)),
    "rare and always the same tasks": lambda u: (0 * u, 1.0 * (u < 0.05)),
    "graded": lambda u: (u**3, u**2),
}
HANDS = {"even": [30], "uneven": [10, 15, 20, 70, 85, 120]}


def simulated(rng, chances, waits, hands, trials):
    """`chances` has a row for each task and a column for each configuration."""
    zeros, tasks = np.zeros(chances.shape), len(chances)
    seconds = np.array(waits) * rng.lognormal(-0.125, 0.5, (tasks, 1)) * rng.lognormal(-0.02, 0.2, chances.shape)
    solved = 1 - rng.binomial(trials, chances) / trials
    names = [str(number) for number in range(len(waits))]
    return TaskOutcomes(
        names,
        list(range(tasks)),
        rng.choice(hands, (tasks, 1)).astype(float),
        seconds,
        zeros,
        zeros,
        zeros,
        solved,
        *[zeros] * 6,
    )


def repeated(runs, draw):
    return minutes_of_each([draw() for _ in range(runs)], User())


def differences(minutes):
    rows = np.arange(len(minutes.outcomes.tasks))
    return {
        (config, against): Pair(config, against, minutes, rows).gap(minutes.ranked)
        for against, config in combinations(minutes.outcomes.configs, 2)
    }


def scored(minutes):
    pairs = Pairs(minutes.outcomes, minutes.user, minutes.outcomes.configs)
    return [result.verdict for result in significance.tested(pairs, differences(minutes)).values()]


@pytest.mark.parametrize("world", WORLDS)
@pytest.mark.parametrize("hands", HANDS)
@pytest.mark.parametrize(("tasks", "trials"), [(10, 1), (24, 3), (60, 3), (200, 1)])
def test_the_95_percent_interval_covers_the_truth_nine_times_in_ten(world, hands, tasks, trials):
    rng, covered = np.random.default_rng(0), 0
    slow, quick = WORLDS[world](np.linspace(0, 1, 100_001))
    truth = -1.5 + np.mean(HANDS[hands]) * (quick - slow).mean()

    def draw():
        return simulated(rng, np.column_stack(WORLDS[world](rng.random(tasks))), [120, 30], HANDS[hands], trials)

    for minutes in repeated(COVERAGE_RUNS, draw):
        interval = differences(minutes)["1", "0"].interval
        covered += interval.low <= truth <= interval.high
    print("covered", covered / COVERAGE_RUNS)
    assert covered / COVERAGE_RUNS >= 0.9


@pytest.mark.parametrize("world", WORLDS)
@pytest.mark.parametrize(("tasks", "configs"), [(10, 2), (60, 2), (200, 2), (60, 5)])
def test_identical_configurations_are_seldom_called_different(world, tasks, configs):
    rng, alarms = np.random.default_rng(1), 0

    def draw():
        chances = np.column_stack([WORLDS[world](rng.random(tasks))[1]] * configs)
        return simulated(rng, chances, [60] * configs, HANDS["uneven"], 1)

    for minutes in repeated(RUNS, draw):
        alarms += set(scored(minutes)) != {"unclear"}
    print("called different", alarms / RUNS)
    assert alarms / RUNS <= 0.06


@pytest.mark.slow
def test_twins_that_are_pooled_are_seldom_called_different():
    rng, alarms = np.random.default_rng(2), 0
    for _ in range(2 * RUNS):
        outcomes = simulated(rng, np.full((24, 2), 0.2), [60, 60], HANDS["uneven"], 3)
        pairs = Pairs(outcomes, User(), outcomes.configs, declared=[("0", "1")])
        alarms += scored(pairs.pair("1", "0").minutes) != ["unclear"]
    assert alarms / (2 * RUNS) <= 0.06


def test_a_planted_gap_of_twenty_points_is_found_on_sixty_tasks():
    rng = np.random.default_rng(3)
    runs = repeated(RUNS, lambda: simulated(rng, np.tile([0.2, 0.4], (60, 1)), [120, 30], [30], 3))
    found = [scored(minutes) for minutes in runs]
    print("found", found.count(["worse"]) / RUNS)
    assert found.count(["worse"]) / RUNS >= 0.85
    assert ["better"] not in found


def test_as_many_tasks_as_an_unclear_verdict_asks_for_do_settle_it():
    rng, chances = np.random.default_rng(4), [0.2, 0.3]
    large = TaskMinutes(simulated(rng, np.tile(chances, (20_000, 1)), [60, 60], [30], 3), User())
    gap = differences(large)["1", "0"]
    needed = type(gap)(gap.value, gap.variance, 10, gap.floor).tasks_to_show(gap.value, 0.05)
    runs = repeated(RUNS, lambda: simulated(rng, np.tile(chances, (needed, 1)), [60, 60], [30], 3))
    found = [scored(minutes) for minutes in runs]
    assert 0.72 <= found.count(["worse"]) / RUNS <= 0.88


@pytest.mark.parametrize("world", WORLDS)
@pytest.mark.parametrize(("tasks", "trials"), [(10, 1), (24, 3), (200, 1)])
def test_a_configuration_s_own_interval_covers_the_truth_nine_times_in_ten(world, tasks, trials):
    rng, covered = np.random.default_rng(5), 0
    truth = 1 + 0.5 + np.mean(HANDS["uneven"]) * (0.25 + WORLDS[world](np.linspace(0, 1, 100_001))[1].mean())

    def draw():
        return simulated(rng, WORLDS[world](rng.random((tasks, 1)))[1], [30], HANDS["uneven"], trials)

    for minutes in repeated(COVERAGE_RUNS, draw):
        interval = minutes.mean(minutes.total[:, 0], minutes.outcomes.solved[:, 0]).interval
        covered += interval.low <= truth <= interval.high
    print("covered", covered / COVERAGE_RUNS)
    assert covered / COVERAGE_RUNS >= 0.9


@pytest.mark.parametrize("world", ["common", "rare", "rare and always the same tasks", "graded"])
@pytest.mark.parametrize(("tasks", "fix_share"), [(10, 1), (60, 1), (24, 0)])
def test_with_follow_ups_the_intervals_still_cover_the_truth(world, tasks, fix_share):
    """Each of up to two follow-ups waits as long again. With a fix_share of 0, they are all that a mistake costs."""
    rng, hands, waits, recovery = np.random.default_rng(6), HANDS["uneven"], np.array([120, 30]), np.array([0.6, 0.3])
    failing = np.column_stack(WORLDS[world](np.linspace(0, 1, 100_001))).mean(axis=0)
    each = 2 + 0.1 * np.mean(hands) + waits / 60
    mistake = (2 - recovery) * each + (1 - recovery) ** 2 * fix_share * np.mean(hands)
    truth = 1 + waits / 60 + 0.25 * np.mean(hands) + failing * mistake

    def draw():
        first = simulated(rng, np.column_stack(WORLDS[world](rng.random(tasks))), waits, hands, 1)
        needed = (1 - first.solved) * rng.geometric(recovery, (tasks, 2))
        given = np.minimum(needed, 2)
        longer = first.wait_seconds * (1 + given)
        return replace(first, solved=1.0 * (needed <= 2), rereviews=given, wait_seconds=longer, most_follow_ups=2)

    covered = np.zeros(2)
    for minutes in minutes_of_each([draw() for _ in range(COVERAGE_RUNS)], User(fix_share=fix_share)):
        gap = differences(minutes)["1", "0"].interval
        own = minutes.mean(minutes.total[:, 1], minutes.outcomes.solved[:, 1]).interval
        covered += [gap.low <= truth[1] - truth[0] <= gap.high, own.low <= truth[1] <= own.high]
    print("covered", covered / COVERAGE_RUNS)
    assert covered.min() / COVERAGE_RUNS >= 0.9
