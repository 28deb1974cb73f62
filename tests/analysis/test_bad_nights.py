"""How often a history marks one bad night of accuracy, and how often a steady one is marked. Simulated and seeded."""

import numpy as np
import pandas as pd
import pytest

from harness.analysis.history.events import Watched, _level_changes
from harness.analysis.statistics import ALPHA

pytestmark = pytest.mark.slow
HISTORIES, NIGHTS, TASKS = 100, 30, 60
SOLVED = Watched("solved_rate", "the solved rate", 0.05, 0.01, ".0%")


def marked_nights(rng, usual, solved_on_night_9=None):
    """With the solved rate's part of the 5%, in a history of one configuration."""
    solved = rng.random((NIGHTS, TASKS)) < usual
    if solved_on_night_9:
        solved[9] = rng.permutation(TASKS) < solved_on_night_9
    night, task = np.indices(solved.shape).reshape(2, -1)
    cells = pd.DataFrame(
        {"night": night, "task": task, "task_hash": "", "weight": 1, "solved_rate": solved.ravel().astype(float)}
    )
    return {change.night for change in _level_changes("a", cells, SOLVED, ALPHA / 6)}


@pytest.mark.parametrize("usual", [0.5, 0.86, 0.97])
def test_a_steady_history_is_seldom_marked(usual):
    rng = np.random.default_rng(0)
    marked = sum(bool(marked_nights(rng, usual)) for _ in range(HISTORIES))
    print(f"{marked} of {HISTORIES} were marked")
    assert marked <= 0.05 * HISTORIES


def test_a_night_of_60_percent_among_nights_of_86_is_marked():
    rng = np.random.default_rng(0)
    marked = sum(9 in marked_nights(rng, 0.86, 36) for _ in range(HISTORIES))
    print(f"{marked} of {HISTORIES} were marked")
    assert marked >= 0.9 * HISTORIES
