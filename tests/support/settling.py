"""Runs that stop early, with the product's own drawing, weights and rule, and no endpoint or disk."""

from dataclasses import dataclass
from itertools import islice

import numpy as np

from harness.analysis.ranking.pairs import Pairs
from harness.analysis.ranking.recommendation import Choice
from harness.analysis.sampling import Sampling, drawn_blocks, plan_drawing, unit_of
from harness.analysis.user_time import TaskMinutes, TaskOutcomes
from harness.config import User
from harness.runner.settling import after_look

MARGIN = 1.5
USER = User(margin_minutes=MARGIN)
NEVER = ("retry_seconds", "faulty_calls", "admitted", "admitted_untouched", "silent_untouched", "earlier_admitted")


@dataclass
class World:
    """A row for each task, and a column for each configuration."""

    hand: np.ndarray
    solving: np.ndarray
    wait_seconds: np.ndarray
    prior: np.ndarray | None = None
    cost_usd: np.ndarray | None = None
    trials: int = 1

    @property
    def truth(self):
        return (1 + self.wait_seconds / 60 + self.hand[:, None] * (1.25 - self.solving)).mean(axis=0)


def run_until_settled(world, rng):
    """The last choice, and how many episodes it took."""
    tasks, names = list(map(str, range(len(world.hand)))), list(map(str, range(world.solving.shape[1])))
    rates = {} if world.prior is None else dict(zip(tasks, world.prior, strict=True))
    drawing = plan_drawing(dict(zip(tasks, world.hand, strict=True)), rates, world.trials, int(rng.integers(2**32)))
    blocks = list(islice(drawn_blocks(drawing), drawing.looks[-1]))
    sampling, rows = Sampling(drawing, len(names)), np.array([int(task) for task, _ in blocks])
    numbers = {}
    units = np.array([numbers.setdefault(unit_of(drawing, *block), len(numbers)) for block in blocks])
    costs = np.full(world.solving.shape, np.nan) if world.cost_usd is None else world.cost_usd
    results = {
        "solved": rng.random((len(rows), len(names))) < world.solving[rows],
        "wait_seconds": world.wait_seconds[rows],
        "cost_usd": costs[rows],
    }
    planned, before = dict.fromkeys(names, drawing.looks[0]), None
    while planned != before:
        size = units[: max(planned.values())].max() + 1
        grids = {
            key: np.column_stack([_means(units[:due], values[:due, int(name)], size) for name, due in planned.items()])
            for key, values in results.items()
        }
        zeros = dict.fromkeys((*NEVER, "rereviews", "reviewed_then_admitted"), 0 * grids["solved"])
        hand = _means(units, world.hand[rows], len(numbers))[:size, None]
        outcomes = TaskOutcomes(names, list(numbers)[:size], hand, **grids, **zeros, sampling=sampling)
        dropped = [name for name in names if planned[name] < max(planned.values())]
        minutes = TaskMinutes(outcomes.common_to(set(names) - set(dropped)), USER)
        choice = Choice(minutes, Pairs(outcomes, USER, names), dropped=dropped)
        before, planned = planned, after_look(choice, planned, drawing.looks)
    return choice, sum(planned.values())


def _means(units, values, size):
    with np.errstate(invalid="ignore"):
        return np.bincount(units, values, size) / np.bincount(units, minlength=size)


def rates_over(make_world, runs, seed=0):
    """The mean episodes, and how often each thing happened."""
    rng, rows = np.random.default_rng(seed), []
    for _ in range(runs):
        world = make_world(rng)
        (choice, episodes), truth = run_until_settled(world, rng), world.truth
        regret = truth[int(choice.config)] - truth.min()
        gaps = [(gap.interval, truth[int(one)] - truth[int(other)]) for (one, other), gap in choice.pairs.gaps.items()]
        rows.append(
            {
                "episodes": episodes,
                "settled": not choice.rivals,
                "wrong": regret > MARGIN,
                "settled and wrong": regret > MARGIN and not choice.rivals,
                "regret exceeded": regret > choice.regret + 1e-9,
                "covered": np.mean([interval.low <= gap <= interval.high for interval, gap in gaps]),
            }
        )
    found = {key: round(float(np.mean([row[key] for row in rows])), 3) for key in rows[0]}
    print(found)
    return found
