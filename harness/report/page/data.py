"""What the page needs to draw a judgement, and to judge again under other [user] values."""

from dataclasses import fields

from harness.analysis import EpisodeTable, Ranking
from harness.analysis.ranking import errors_as_failures
from harness.analysis.ranking.breakeven import profile
from harness.analysis.ranking.comparisons import declared_groups
from harness.analysis.ranking.routing_advice import task_labels
from harness.analysis.user_time import TaskMinutes, TaskOutcomes
from harness.config.user import PRESETS, User

MAX_LIVE_CELLS = 25_000
"""Tasks times configurations. Beyond this the facts would outweigh the page, so it has no controls."""


def page_inputs(ranking: Ranking) -> dict[str, object]:
    summary, minutes, episodes = ranking.summary, ranking.minutes, ranking.episodes
    is_live = minutes and minutes.outcomes.solved.size <= MAX_LIVE_CELLS
    return {
        "summary": summary.model_dump(mode="json"),
        "about_run": [caution._asdict() for caution in ranking.about_run],
        "about_assumptions": [caution._asdict() for caution in ranking.about_assumptions],
        "curve": _curve(minutes) if minutes else None,
        "hand_range": [float(minutes.hand.min()), float(minutes.hand.max())] if minutes else None,
        "model": _model(minutes, episodes) if minutes and is_live else None,
        "stored_user": (episodes.config.user if episodes else summary.user).model_dump(),
        "user_schema": User.model_json_schema()["properties"],
        "presets": PRESETS,
    }


def _curve(minutes: TaskMinutes) -> dict[str, object]:
    knots, scores = profile(minutes, "fix_share")
    return {"configs": minutes.outcomes.configs, "knots": knots, "scores": scores.T.tolist()}


def _model(minutes: TaskMinutes, episodes: EpisodeTable | None) -> dict[str, object]:
    configs = minutes.outcomes.configs
    if not episodes:
        return {"facts": _facts(minutes.outcomes), "order": configs, "declared": [], "routes": [], "labels": {}}
    harsh = errors_as_failures(episodes, configs)
    return {
        "facts": _facts(minutes.outcomes),
        "errors_as_failures": _facts(harsh) if harsh else None,
        "order": episodes.names,
        "declared": declared_groups(episodes.config, configs),
        "routes": episodes.config.routes,
        "labels": task_labels(episodes).loc[minutes.outcomes.tasks].to_dict("list"),
    }


def _facts(outcomes: TaskOutcomes) -> dict[str, object]:
    """Each grid as a list for each configuration."""
    grids = {
        field.name: getattr(outcomes, field.name)
        for field in fields(outcomes)
        if field.name not in ("configs", "tasks")
    }
    grids["wait_seconds"] = outcomes.known_wait_seconds
    return {
        **{name: grid.T.tolist() for name, grid in grids.items()},
        "configs": outcomes.configs,
        "has_waits": outcomes.has_waits,
    }
