"""Many simulated runs through the user-time model at once."""

from dataclasses import fields, replace

import numpy as np

from harness.analysis.user_time import TaskMinutes


def minutes_of_each(runs, user):
    """What `[TaskMinutes(run, user) for run in runs]` gives, for runs of one size in which every wait is known.

    A task's minutes depend on its own row alone, so the model works once on all the runs' rows, and each run is then
    handed its part of the arrays that the model has cached.
    """
    first, size = runs[0], len(runs[0].tasks)
    names = [field.name for field in fields(first) if isinstance(getattr(first, field.name), np.ndarray)]
    stacked = {name: np.vstack([getattr(run, name) for run in runs]) for name in names}
    together = TaskMinutes(replace(first, tasks=first.tasks * len(runs), **stacked), user)
    grids = {name: getattr(together, name) for name in ("hand", "failure_costs", "wait", "total", "ranked")}
    each = [TaskMinutes(run, user) for run in runs]
    for number, minutes in enumerate(each):
        rows = slice(number * size, (number + 1) * size)
        vars(minutes).update({name: grid[rows] for name, grid in grids.items()})
    assert np.array_equal(each[-1].ranked, TaskMinutes(runs[-1], user).ranked), "rows no longer stand alone"
    return each
