"""Joining the rows of a table that has one for each attempt."""

from collections.abc import Mapping
from pathlib import Path
from statistics import fmean

from harness.errors import UsageError
from harness.importers.trial import Trial, total

MAX_ATTEMPTS = 100


def join_attempts(path: Path, rows: Mapping[int, tuple[int, Trial]]) -> Trial:
    """`rows` has the line and the row of each attempt of one trial, by its number."""
    attempts: list[Trial] = []
    for expected, (number, (line, row)) in enumerate(sorted(rows.items()), 1):
        if number != expected:
            raise UsageError(
                f"{path}: line {line}: is attempt {number}, but its config, task and trial have no attempt "
                f"{expected}. Add that row, or number the attempts from 1."
            )
        if attempts and (outcome := attempts[-1].outcome) in ("solved", "error"):
            raise UsageError(
                f"{path}: line {line}: attempt {number} follows one whose outcome is `{outcome}`, on line "
                f"{rows[number - 1][0]}. Only a failure gets a follow-up, so remove it. If the rows are independent "
                "tries, name the column `trial`."
            )
        attempts.append(row)
    hands = [one.hand_minutes for one in attempts if one.hand_minutes]
    return attempts[-1]._replace(
        wait_seconds=total([one.wait_seconds for one in attempts]),
        cost_usd=total([one.cost_usd for one in attempts]),
        hand_minutes=fmean(hands) if hands else None,
        kind=next((one.kind for one in attempts if one.kind), None),
        difficulty=next((one.difficulty for one in attempts if one.difficulty), None),
        assumed_silent=any(one.assumed_silent for one in attempts) or None,
        attempts=[
            {"outcome": one.outcome, "wait_seconds": one.wait_seconds, "cost_usd": one.cost_usd} for one in attempts
        ],
    )
