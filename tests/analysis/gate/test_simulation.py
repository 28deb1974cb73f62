"""How often the gate is wrong, on seeded nights whose truth is known. `pytest -m "" -rP` prints all the rates."""

import re

import numpy as np
import pytest

from harness.analysis.gate.significance import Sample, decide, gap_in
from harness.analysis.user_time import TaskMinutes, TaskOutcomes
from harness.config import Gate, User
from harness.suite import load_suite
from tests.support.files import ROOT

NIGHTS = 400
GATE, USER = Gate(), User()
HANDS = np.array([[task.settings.hand_minutes] for task in load_suite(["builtin"], ROOT)])
# The chance of solving each task, from a draw between 0 and 1.
WORLDS = {
    "all alike": lambda u: 0.8 + 0 * u,
    "rare failures": lambda u: 0.98 + 0 * u,
    "graded": lambda u: 1 - u**3,
    "always the same tasks": lambda u: 1.0 * (u > 0.2),
}


def slow(*values):
    return pytest.param(*values, marks=pytest.mark.slow)


def nights(rng, chances, trials, user=USER, slower=1, longer=1):
    """Each beside a baseline of its own. Its turns take `slower` times as long, and there are `longer` times as many.

    Load moves each night's speed by some 10%. An episode's turns vary by some 40% about its task's own number, and the
    length of its turns by some 15%. Each night has its own rate of failed requests and of turns at a lower tier, about
    1% and 2% on average, and these fall unevenly on the episodes.
    """
    tasks = len(chances)
    episodes, by_task, by_night = (trials, NIGHTS, tasks, 2), (NIGHTS, tasks, 1), (NIGHTS, 1, 2)
    load = rng.lognormal(0, 0.1, by_night)
    turns = np.ceil(rng.lognormal(2.5, 0.5, by_task) * rng.lognormal(0, 0.4, episodes) * [longer, 1]).astype(int)
    work = turns * rng.lognormal(2, 0.3, by_task) * rng.lognormal(0, 0.15, episodes)
    failed = rng.poisson(turns * rng.exponential(0.01, by_night) * rng.exponential(1, episodes))
    fallen = rng.binomial(turns, np.minimum(rng.exponential(0.02, by_night) * rng.exponential(1, episodes), 1))
    grids = {
        "wait_seconds": work.mean(axis=0) * load * [slower, 1],
        "retry_seconds": 5 * failed.mean(axis=0),
        "cost_usd": work.mean(axis=0) / 500,
        "solved": rng.binomial(trials, chances, episodes[1:]) / trials,
    }
    ratios = {
        "valid_call_rate": (rng.binomial(turns, 0.97), turns),
        # Only load slows the stream, so that a slowdown must be found in the wait.
        "tokens_per_second": (100 * work * rng.lognormal(0, 0.05, episodes), work * load),
        "tier_served": (turns - fallen, turns),
        "availability": (turns, turns + failed),
    }
    totals = {metric: np.sum(pair, axis=1) for metric, pair in ratios.items()}
    alike = {"configs": ["0", "1"], "tasks": list(range(tasks)), "hand_minutes": HANDS[:tasks]}
    alike |= dict.fromkeys(["faulty_calls", "admitted", "admitted_untouched", "silent_untouched"], np.zeros((tasks, 2)))
    alike |= dict.fromkeys(["earlier_admitted", "rereviews", "reviewed_then_admitted"], np.zeros((tasks, 2)))
    return [
        Sample(
            TaskMinutes(TaskOutcomes(**alike, **{name: grid[night] for name, grid in grids.items()}), user),
            {metric: pair[:, night] for metric, pair in totals.items()},
            turns[:, night].mean(axis=0),
            is_baseline=True,
        )
        for night in range(NIGHTS)
    ]


def default_gaps(sample):
    return [gap_in(sample, metric, None, GATE.speed_tolerance) for metric in GATE.against_baseline]


def fails(gaps):
    return any(status == "fail" for status, _ in decide(gaps, GATE))


def steady(rng, world, tasks):
    return np.tile(WORLDS[world](rng.random((tasks, 1))), 2)


@pytest.mark.parametrize("world", ["all alike", *map(slow, list(WORLDS)[1:])])
@pytest.mark.parametrize(
    ("tasks", "trials", "configs", "user"),
    [
        (60, 3, 1, {}),
        slow(5, 1, 1, {}),
        slow(12, 1, 1, {}),
        slow(12, 3, 3, {}),
        slow(60, 1, 1, {"hand_scale": 0.001, "count_retries": True}),
    ],
)
def test_a_healthy_night_seldom_fails_even_with_thresholds_at_its_true_figures(world, tasks, trials, configs, user):
    rng, alarms, user = np.random.default_rng(0), np.zeros(2), User(**user)
    chances = steady(rng, world, tasks)
    truths = {"solved_rate": chances.mean(), "valid_call_rate": 0.97, "tokens_per_second": 100, "availability": 0.95}
    for samples in zip(*(nights(rng, chances, trials, user) for _ in range(configs)), strict=True):
        gaps = [gap for sample in samples for gap in default_gaps(sample)]
        more = [gap_in(one, *threshold, GATE.speed_tolerance) for one in samples for threshold in truths.items()]
        alarms += [fails(gaps), fails(gaps + more)]
    print("false alarms, of the default checks and with four thresholds:", alarms / NIGHTS)
    assert (alarms / NIGHTS <= 0.05).all()


def catch_rate(world, tasks, trials, configs, drop=0, **change):
    """Of a change in one configuration, beside others that are healthy."""
    rng = np.random.default_rng(1)
    chances = steady(rng, world, tasks)
    changed = nights(rng, chances * [1 - drop / chances.mean(), 1], trials, **change)
    together = zip(changed, *(nights(rng, chances, trials) for _ in range(configs - 1)), strict=True)
    return sum(fails([gap for sample in samples for gap in default_gaps(sample)]) for samples in together) / NIGHTS


@pytest.mark.parametrize("world", ["all alike", *map(slow, list(WORLDS)[1:])])
@pytest.mark.parametrize(("trials", "configs", "least"), [(3, 1, 0.9), slow(3, 3, 0.9), slow(1, 1, 0.5)])
def test_a_drop_of_twenty_points_on_sixty_tasks_is_caught(world, trials, configs, least):
    rate = catch_rate(world, 60, trials, configs, drop=0.2)
    print("caught:", rate)
    assert rate >= least


@pytest.mark.parametrize(("trials", "configs"), [(1, 1), slow(3, 1), slow(1, 3), slow(3, 3)])
def test_a_doubled_wait_on_twelve_tasks_is_caught_nine_times_in_ten(trials, configs):
    rate = catch_rate("all alike", 12, trials, configs, slower=2)
    print("caught:", rate)
    assert rate >= 0.9


@pytest.mark.slow
@pytest.mark.parametrize(("trials", "least"), [(1, 0.6), (3, 0.9)])
def test_a_wait_that_doubles_by_taking_more_turns_is_caught_too(trials, least):
    rate = catch_rate("all alike", 12, trials, 1, longer=2)
    print("caught:", rate)
    assert rate >= least


@pytest.mark.slow
@pytest.mark.parametrize("world", ["all alike", "rare failures"])
@pytest.mark.parametrize(
    ("example", "tasks", "least"),
    [("breakeven.toml", 60, 0.95), ("github-pull-request.yml", 12, 0.6)],
)
def test_an_example_margin_passes_most_healthy_nights_and_few_that_dropped(world, example, tasks, least):
    [margin] = re.findall(r"margin.minutes[ =]+(\d+)", (ROOT / "examples/ci" / example).read_text())
    rng, gate, passes = np.random.default_rng(2), Gate(margin_minutes=float(margin)), []
    chances = steady(rng, world, tasks)
    for drop in (0, 0.2):
        samples = nights(rng, chances * [1 - drop / chances.mean(), 1], 3)
        gaps = [gap_in(sample, "user_minutes", None, gate.speed_tolerance) for sample in samples]
        passes.append(sum(decide([gap], gate)[0][0] == "pass" for gap in gaps) / NIGHTS)
    print("passes, when healthy and after a drop of 20 points:", passes)
    assert passes[0] >= least and passes[1] <= 0.15
