"""From stored runs to a judgement."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import datetime
from typing import Any

from harness.analysis import Evidence, Judgement, Summary, gather, judge
from harness.analysis.cautions import Caution
from harness.analysis.gate import GateResult, check_gate
from harness.analysis.retiming import retimed
from harness.combine import distinct, merged_info, renumbered
from harness.config import Gate, Retiming, StoredConfig, User
from harness.errors import UsageError, suggest
from harness.store import Run
from harness.text import listed


def evidence_of(runs: Sequence[Run]) -> Evidence:
    """Several runs as one."""
    info = merged_info(runs)
    unfinished = [charge for run in distinct(runs) for charge in run.unfinished()]
    return gather((episode for _, episode in renumbered(runs)), StoredConfig(**info.config), info, unfinished)


def judge_runs(runs: Sequence[Run], user: Mapping[str, Any] | None = None, source: str = "--set") -> Judgement:
    """`user` replaces [user] values, and `source` is its name in an error."""
    evidence = evidence_of(runs)
    return judge(evidence, evidence.config.user.with_values(user or {}, source))


def judge_gate(run: Run, baseline: Run | None, gate: Gate, user: User, now: datetime) -> tuple[GateResult, Summary]:
    evidence = evidence_of([run])
    if unknown := [name for name in gate.names if name not in evidence.names]:
        raise UsageError(f"{run.folder}: has no configuration `{unknown[0]}`. {suggest(unknown[0], evidence.names)}")
    unpooled = replace(evidence, config=evidence.config.with_each_endpoint(lambda _: {"same_model_as": None}))
    summary = judge(unpooled, user).summary
    gate = gate.model_copy(update={"margin_minutes": gate.margin_minutes or user.margin_minutes})
    return check_gate(evidence, summary, evidence_of([baseline]) if baseline else None, gate, now), summary


def project(run: Run, changes: Mapping[str, Retiming], for_all: Retiming | None, user: Mapping[str, Any]) -> Judgement:
    """A stored run as it would have gone at other speeds, with the same mistakes."""
    measured = {config.name: config for config in judge_runs([run]).summary.configs}
    changes = {**(dict.fromkeys(measured, for_all) if for_all else {}), **changes}
    for name in changes:
        if name not in measured:
            raise UsageError(f"{run.folder}: has no configuration `{name}`. {suggest(name, measured)}")
        if not measured[name].tokens_per_second:
            raise UsageError(
                f"{run.folder}: `{name}` has no measured tokens/s to scale. Use `whatif` with bare numbers."
            )
    rates = {name: measured[name].tokens_per_second or 0 for name in changes}
    evidence = gather(retimed(run.lines(), changes, rates), run.config, run.info)
    judgement = judge(replace(evidence, basis="projection"), run.config.user.with_values(user, "--set"))
    made = [
        f"{name} at {key} = {value:g}" for name, change in changes.items() for key, value in change if value is not None
    ]
    text = f"A projection, not a measurement: {listed(made)}, with the same mistakes and prices."
    return replace(judgement, about_run=[Caution("Projection", text), *judgement.about_run])
