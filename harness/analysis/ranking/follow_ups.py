"""What follow-ups recover, what a mistake really costs, and when it is quicker to take over."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from harness.analysis.attempts import taken_over
from harness.analysis.summary import AfterAttempt, Interval, TakeOver
from harness.analysis.user_time import TAKE_OVER_TERMS, Grid, TaskMinutes, TaskOutcomes

_TINY = 1e-9


def stages_of(minutes: TaskMinutes, rows: pd.DataFrame) -> list[TaskMinutes]:
    """The ranked episodes with at most no follow-up, one, two and so on, each configuration with its own outcomes."""
    outcomes, stages = minutes.outcomes, []
    if outcomes.follow_ups.any():
        rows = rows[(rows.outcome != "error") & rows.config.isin(outcomes.configs) & outcomes.has_task_of(rows)]
        for follow_ups in range(rows.follow_ups.max()):
            cut = taken_over(rows, follow_ups)
            # Every stage must rest on the same times.
            timed = cut.assign(wait_seconds=cut.wait_seconds.where(rows.wait_seconds.notna()))
            stages.append(
                replace(TaskOutcomes.on_every_task(timed, outcomes.sampling), hand_minutes=outcomes.hand_minutes)
            )
    return [TaskMinutes(stage, minutes.user) for stage in (*stages, outcomes)]


def follow_up_fields(stages: Sequence[TaskMinutes], is_exact: bool = False) -> dict[str, dict[str, Any]]:
    """Fields of each ConfigSummary. `is_exact` is for numbers that were given, which need no cross-validation."""
    first, last, weights = stages[0], stages[-1], stages[-1].outcomes.weights
    first_try = weights.average(first.outcomes.solved)
    extra = weights.average(last.total - TaskMinutes(first.outcomes.if_solved(), first.user).total)
    found: dict[str, dict[str, Any]] = {}
    for column, name in enumerate(last.outcomes.configs):
        failing = 1 - first_try[column]
        found[name] = {
            "first_try_rate": float(first_try[column]),
            "follow_ups": last.outcomes.average(last.outcomes.follow_ups[:, column]),
            "mistake_minutes": max(float(extra[column] / failing), 0) if failing > _TINY else None,
        }
        if len(stages) > 1:
            own = _reached(stages, column)
            found[name] |= {
                "attempts": [_after_attempt(stage, column) for stage in own],
                "take_over": _take_over(own, column, is_exact),
            }
    return found


def _reached(stages: Sequence[TaskMinutes], column: int) -> Sequence[TaskMinutes]:
    """Without the stages that none of this configuration's episodes came to."""
    counts = [stage.outcomes.follow_ups[:, column].sum() for stage in stages]
    return stages[: 1 + sum(count < counts[-1] - _TINY for count in counts)]


def _after_attempt(stage: TaskMinutes, column: int) -> AfterAttempt:
    average = stage.outcomes.average
    total = average(stage.total[:, column])
    return AfterAttempt(
        solved_rate=average(stage.outcomes.solved[:, column]),
        minutes_so_far=total - average(stage.sum_of(TAKE_OVER_TERMS)[:, column]),
        user_minutes=total,
    )


def _take_over(stages: Sequence[TaskMinutes], column: int, is_exact: bool) -> TakeOver | None:
    minutes = np.column_stack([stage.total[:, column] for stage in stages])
    solved = np.column_stack([stage.outcomes.solved[:, column] for stage in stages])
    if len(stages) < 2 or (len(minutes) < 2 and not is_exact):
        return None
    weights = stages[-1].outcomes.weights.each
    weighted = minutes if weights is None else weights[:, None] * minutes
    totals, tasks = weighted.sum(axis=0, keepdims=True), np.arange(len(minutes))
    # Each task stops where the other tasks would have it stop, so its own result never picks its limit.
    chosen = _quickest(totals if is_exact else totals - weighted)
    savings = minutes[:, -1] - minutes[tasks, chosen]
    saving = Interval(value=0, low=None, high=None)
    if (chosen < len(stages) - 1).any():
        saving = stages[-1].mean(savings, solved[:, -1] - solved[tasks, chosen]).interval
    after = int(_quickest(totals)[0])
    return TakeOver(after=after if after < len(stages) - 1 and saving.value > _TINY else None, saving_minutes=saving)


def _quickest(minutes: Grid) -> NDArray[np.intp]:
    """For each row, the last of the columns with the fewest minutes."""
    is_least = minutes <= minutes.min(axis=1, keepdims=True) + _TINY
    return np.asarray(minutes.shape[1] - 1 - is_least[:, ::-1].argmax(axis=1))
