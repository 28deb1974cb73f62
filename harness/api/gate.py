"""Passing or failing a stored run."""

from collections.abc import Mapping
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from harness.analysis import Summary, rank
from harness.analysis.gate import GateResult, check_gate
from harness.api.ranking import tabulate_runs
from harness.api.sharing import SharedRun
from harness.config import Gate, load_config
from harness.config.gate import BASELINE_METRICS
from harness.errors import UsageError, suggest
from harness.report.gate import write_gate
from harness.store import Run, open_run


def gate_run(
    folder: Path,
    baseline: Path | None,
    config: Path | None,
    gate_values: Mapping[str, Any],
    user_values: Mapping[str, str],
    out: Path,
) -> tuple[GateResult, Summary]:
    """[gate] and [user] come from `config`, or else from the run. The two sets of values replace their keys."""
    run = SharedRun.of(open_run(folder))  # the gate's files go into comments, and replace those of a shared run
    settings = load_config(config) if config else run.config
    user = settings.user.with_values(user_values, "--set")
    gate = (settings.gate if config else _stored_gate(run)).with_values(gate_values, "The gate's flags")
    gate = gate.model_copy(update={"margin_minutes": gate.margin_minutes or user.margin_minutes})
    earlier = tabulate_runs([SharedRun.of(open_run(baseline))]) if baseline else None
    episodes = tabulate_runs([run])
    if unknown := [name for name in gate.names if name not in episodes.names]:
        raise UsageError(f"{folder}: has no configuration `{unknown[0]}`. {suggest(unknown[0], episodes.names)}")
    unpooled = replace(episodes, config=episodes.config.with_each_endpoint(lambda _: {"same_model_as": None}))
    summary = rank(unpooled, user).summary
    if unpooled.config != episodes.config:  # the comment must recommend what the run's report does
        summary.recommendation = rank(episodes, user).summary.recommendation
    result = check_gate(episodes, summary, earlier, gate, datetime.now(UTC))
    write_gate(result, summary, out)
    return result, summary


def _stored_gate(run: Run) -> Gate:
    """Release 0.1.0, which had no `min_availability`, stored its default comparison as if the user had chosen it."""
    gate = run.config.gate
    if gate.against_baseline == ["user_minutes"] and "min_availability" not in gate.model_fields_set:
        return gate.model_copy(update={"against_baseline": BASELINE_METRICS})
    return gate
