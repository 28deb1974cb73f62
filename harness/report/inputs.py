"""What the page needs to draw a judgement, and to judge again under other [user] values."""

from dataclasses import fields

from harness.analysis import Evidence, Judgement
from harness.analysis.breakeven import profile
from harness.analysis.comparisons import declared_groups
from harness.analysis.ranking import errors_as_failures
from harness.analysis.routing import task_labels
from harness.analysis.usertime import Facts, TaskMinutes
from harness.config.user import PRESETS, User

MAX_LIVE_CELLS = 25_000
"""Tasks times configurations. Beyond this the facts would outweigh the page, so it has no controls."""


def page_inputs(judgement: Judgement) -> dict[str, object]:
    summary, means, evidence = judgement.summary, judgement.means, judgement.evidence
    is_live = means and means.facts.solved.size <= MAX_LIVE_CELLS
    return {
        "summary": summary.model_dump(mode="json"),
        "about_run": [caution._asdict() for caution in judgement.about_run],
        "about_assumptions": [caution._asdict() for caution in judgement.about_assumptions],
        "curve": _curve(means) if means else None,
        "hand_range": [float(means.hand.min()), float(means.hand.max())] if means else None,
        "model": _model(means, evidence) if means and is_live else None,
        "stored_user": (evidence.config.user if evidence else summary.user).model_dump(),
        "user_schema": User.model_json_schema()["properties"],
        "presets": PRESETS,
    }


def _curve(means: TaskMinutes) -> dict[str, object]:
    knots, scores = profile(means, "fix_share")
    return {"configs": means.facts.configs, "knots": knots, "scores": scores.T.tolist()}


def _model(means: TaskMinutes, evidence: Evidence | None) -> dict[str, object]:
    configs = means.facts.configs
    if not evidence:
        return {"facts": _facts(means.facts), "order": configs, "declared": [], "routes": [], "labels": {}}
    harsh = errors_as_failures(evidence, configs)
    return {
        "facts": _facts(means.facts),
        "errors_as_failures": _facts(harsh) if harsh else None,
        "order": evidence.names,
        "declared": declared_groups(evidence.config, configs),
        "routes": evidence.config.routes,
        "labels": task_labels(evidence).loc[means.facts.tasks].to_dict("list"),
    }


def _facts(facts: Facts) -> dict[str, object]:
    """Each grid as a list for each configuration."""
    grids = {
        field.name: getattr(facts, field.name) for field in fields(facts) if field.name not in ("configs", "tasks")
    }
    grids["wait_seconds"] = facts.known_wait_seconds
    return {
        **{name: grid.T.tolist() for name, grid in grids.items()},
        "configs": facts.configs,
        "has_waits": facts.has_waits,
    }
