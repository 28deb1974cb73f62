"""Taking up a run directory where it was left."""

import shlex
from collections.abc import Iterator, Set
from dataclasses import dataclass, field
from pathlib import Path

from harness.config import Config
from harness.config.diff import changed_prices, differences
from harness.errors import UsageError
from harness.records import Charge, Outcome, RunInfo
from harness.runner.budget import RunBudget
from harness.runner.plan import all_slots
from harness.runner.progress import Progress
from harness.store import Run, open_run

Key = tuple[str, str, int]
FORMER_MAX_TURNS = 40
"""The default of release 0.1.0."""


@dataclass(frozen=True)
class Resumed:
    info: RunInfo
    """What run.json should now hold."""
    finished: set[Key] = field(default_factory=set)
    stale: set[str] = field(default_factory=set)
    """The tasks whose episodes are to be set aside. `finished` has none of those."""


def keep_turn_limit(out: Path, config: Config, progress: Progress) -> Config:
    """A run that began under the former default stays under it, unless the config names a limit."""
    if "max_turns" in config.run.model_fields_set or not (out / "run.json").exists():
        return config
    run = open_run(out)
    if run.config.run.max_turns != FORMER_MAX_TURNS or all(one.outcome is Outcome.ERROR for one in run.lines()):
        return config
    progress.notice(f"Keeping `max_turns` at {FORMER_MAX_TURNS}, under which {out} began.")
    return config.with_run(max_turns=FORMER_MAX_TURNS)


def resume(out: Path, planned: RunInfo, config: Config, redo: Set[str] = frozenset()) -> Resumed:
    """What `out` already holds of the planned run. Raises if that was measured under other settings."""
    if not (out / "run.json").exists():
        return Resumed(planned)
    run = open_run(out)
    if run.info.imported_from or run.info.merged_from:
        raise UsageError(f"{out}: holds imported or merged results. Choose another --out; `report` can rank both.")
    outcomes = {episode.key: episode.outcome for episode in run.lines()}
    measured = {key for key, outcome in outcomes.items() if outcome is not Outcome.ERROR}
    edited = {name for name, task in planned.tasks.items() if run.info.tasks.get(name, task).hash != task.hash}
    under_way = set(run.info.redoing) - edited
    stale = {name for _, name, _ in outcomes if name in redo and name not in under_way}
    finished = {key for key in measured if key[1] not in stale}
    info = planned.model_copy(update={"repriced": sorted({*run.info.repriced, *changed_prices(run.config, config)})})
    info.redone, info.redoing = sorted({*run.info.redone, *stale}), sorted({*run.info.redoing, *redo})
    _keep_dropped(run, info, {name for name, _, _ in measured})
    newly_repriced = [name for name in info.repriced if name not in run.info.repriced]
    info.had_prices = run.info.had_prices + [name for name in newly_repriced if run.config.configs[name].prices]
    if finished.issuperset(all_slots(config, info.tasks)):  # this version will measure nothing
        info.versions, info.agent_hash = run.info.versions, run.info.agent_hash
    # Only what has results must stay the same: a mistyped model that gave nothing but errors may be corrected.
    configs = {name for name, _, _ in finished} & run.config.configs.keys()
    tasks = {name for _, name, _ in finished} & run.info.tasks.keys()
    info.address_checksums = run.info.address_checksums | info.address_checksums
    if changed := list(differences(run.info, info, configs, tasks)) or list(_moved(run, info, configs)):
        fix = "Undo that, or choose another --out."
        if flags := " ".join(f"--redo {shlex.quote(name)}" for name in sorted(edited & tasks)):
            fix += f" To measure only what you mended again, add {flags}"
        raise UsageError(f"{out} holds a run with other settings: {'; '.join(changed[:10])}. {fix}")
    if finished:
        info.started_at, info.sandbox = run.info.started_at, run.info.sandbox
        info.also_measured_by(run.info.releases)
    if measured:
        info.drawing, info.planned = run.info.drawing, run.info.planned
    return Resumed(info, finished, stale)


def _moved(run: Run, info: RunInfo, with_results: Set[str]) -> Iterator[str]:
    """Only a resumed run asks this. Shards and nights may each have a server of their own."""
    for name in sorted({part for whole in with_results for part in run.config.parts_of(whole)}):
        if name in run.info.address_checksums and run.info.address_checksums[name] != info.address_checksums[name]:
            yield f"a variable in `base_url` of `{name}`, {run.config.configs[name].base_url}, has another value"


def _keep_dropped(run: Run, info: RunInfo, with_results: Set[str]) -> None:
    """Their settings stay in run.json, so that one can be put back only as it was measured."""
    configs = info.config["configs"]
    gone = {name: settings for name, settings in run.info.config["configs"].items() if name not in configs}
    if gone.keys() & with_results:  # the rest of them too, as a route or `same_model_as` may name one
        info.config, info.dropped = {**info.config, "configs": configs | gone}, list(gone)


def charge_earlier_spending(budget: RunBudget, run: Run) -> None:
    """A budget covers the run directory, and not only this command."""
    for episode in run.lines():
        for request in episode.requests:
            budget.charge(Charge.of(request, episode.config, episode.started_at or run.info.started_at))
        budget.learn(episode)
    for charge in run.unfinished():
        budget.charge(charge)
