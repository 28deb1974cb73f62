"""Taking up a run directory where it was left."""

from itertools import product
from pathlib import Path

from harness.config import Config
from harness.config.diff import changed_prices, differences
from harness.errors import UsageError
from harness.records import Charge, Outcome, RunInfo
from harness.runner.budget import RunBudget
from harness.store import Run, open_run


def resume(out: Path, info: RunInfo, config: Config, budget: RunBudget) -> set[tuple[str, str, int]]:
    """The episodes that are finished. `info` and `limits` are brought up to date with what `out` holds."""
    if not (out / "run.json").exists():
        return set()
    run, finished = open_run(out), set()
    if run.info.imported_from or run.info.merged_from:
        raise UsageError(f"{out}: holds imported or merged results. Choose another --out; `report` can judge both.")
    info.repriced = sorted({*run.info.repriced, *changed_prices(run.config, config)})
    repriced = Run(out, info, config)
    for episode in repriced.lines():
        for request in episode.requests:
            budget.charge(Charge.of(request, episode.config, episode.started_at or info.started_at))
        budget.learn(episode)
        if episode.outcome is Outcome.ERROR:
            finished.discard(episode.key)
        else:
            finished.add(episode.key)
    for charge in repriced.unfinished():
        budget.charge(charge)
    if finished >= set(product(config.configs, info.tasks, range(1, config.run.trials + 1))):
        info.versions, info.agent_hash = run.info.versions, run.info.agent_hash  # this version will measure nothing
    # Only what has results is bound: a mistyped model that gave nothing but errors may be corrected.
    configs, tasks = {name for name, _, _ in finished}, {name for _, name, _ in finished}
    if changed := list(differences(run.info, info, configs & run.config.configs.keys(), tasks & run.info.tasks.keys())):
        raise UsageError(
            f"{out} holds a run with other settings: {'; '.join(changed[:10])}. Undo that, or choose another --out."
        )
    if finished:
        info.started_at, info.sandbox = run.info.started_at, run.info.sandbox
    return finished
