"""From stored runs to a judgement."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from harness.analysis import Judgement, gather, judge
from harness.analysis.cautions import Caution
from harness.analysis.whatif import retimed
from harness.combine import merged
from harness.config import Retiming
from harness.errors import UsageError, suggest
from harness.store import Run
from harness.text import listed


def judge_runs(runs: Sequence[Run], user: Mapping[str, Any] | None = None, source: str = "--set") -> Judgement:
    """Several runs as one. `user` replaces [user] values, and `source` is its name in an error."""
    info, config, episodes = merged(runs)
    assumptions = config.user.with_values(user or {}, source)
    return judge(gather(episodes, config, info), assumptions)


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
