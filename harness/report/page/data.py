"""What the page needs to draw a ranking, and to rank again under other [user] values."""

import orjson

from harness.analysis import Ranking
from harness.analysis.ranking.breakeven import profile
from harness.analysis.ranking.moments import Model, column_weights, model_of
from harness.analysis.statistics import MIN_TASKS
from harness.analysis.user_time import BENDS, FAILURE_MINUTES, FAILURE_SHARE, HAND_TERMS, TaskMinutes
from harness.config.user import PRESETS, User

MAX_MODEL_BYTES = 2_500_000
"""The moments grow with the number of pairs. Beyond this size they are left out, with the controls."""

# Python renders these into the page, or the page does not show them.
_UNUSED = {
    "warnings": True,
    "sensitivity": True,
    "comparisons": {
        "__all__": {
            "break_even_minutes": True,
            "break_even_interval": True,
            "break_even_fix_share": True,
            "faster": True,
            "affordable_failures": True,
            "affordable_failures_capped": True,
            "delta_hours_per_month_interval": True,
            "delta_usd_per_month_interval": True,
            "delta_hours_per_month": True,
            "delta_usd_per_month": True,
            "more_tasks": True,
            "waiting": {"low", "high"},
            "mistakes": {"low", "high"},
        }
    },
}


def page_inputs(ranking: Ranking, transcripts: bool) -> dict[str, object]:
    summary, minutes, episodes = ranking.summary, ranking.minutes, ranking.episodes
    return {
        "summary": summary.model_dump(mode="json", exclude=_UNUSED),  # type: ignore[arg-type]
        "curve": _curve(minutes) if minutes else None,
        "hand_range": [float(minutes.hand.min()), float(minutes.hand.max())] if minutes else None,
        "model": _model(ranking),
        "stored_user": (episodes.config.user if episodes else summary.user).model_dump(),
        "user_schema": User.model_json_schema()["properties"],
        "presets": PRESETS,
        "transcripts": transcripts,
        "min_tasks": MIN_TASKS,
    }


def page_formulas() -> dict[str, object]:
    """The expressions of the user-time model, which templates/formulas.js.jinja writes out as a function."""
    return {
        "keys": list(User.model_fields),
        "columns": column_weights(),
        "hand": list(HAND_TERMS),
        "failure_share": FAILURE_SHARE,
        "failure_minutes": FAILURE_MINUTES,
        "fix_share_bends": BENDS["fix_share"],
    }


def _curve(minutes: TaskMinutes) -> dict[str, object]:
    knots, scores = profile(minutes, "fix_share")
    return {"configs": minutes.outcomes.configs, "knots": knots, "scores": scores.T.tolist()}


def _model(ranking: Ranking) -> Model | None:
    if not ranking.minutes or not ranking.pairs:
        return None
    dropped = sum(1 for config in ranking.summary.configs if config.dropped_after)
    model = model_of(ranking.minutes, ranking.pairs, ranking.episodes, dropped)
    return model if len(orjson.dumps(model)) <= MAX_MODEL_BYTES else None
