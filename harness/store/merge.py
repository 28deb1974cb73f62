"""Several runs as one: shards of a suite, more trials, or other configurations."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from dataclasses import replace
from pathlib import Path

from harness.config.diff import differences
from harness.errors import UsageError
from harness.records import Charge, Episode, Outcome, RunInfo
from harness.store.reader import Run, open_run
from harness.store.writer import RunWriter


def merged_info(runs: Sequence[Run]) -> RunInfo:
    """Under the first one's baseline, [user] and [gate] values. Raises unless they measure the same thing."""
    if not (runs := distinct(runs)):
        raise UsageError("There is no run to rank. Name at least one run directory.")
    if len(runs) == 1:
        return runs[0].info
    if drawn := [run for run in runs if run.info.drawing]:
        raise UsageError(
            f"{drawn[0].folder}: was run with --until-settled, whose weights hold only for its own episodes. "
            "Report on it alone. To compare another configuration, add it to the config and resume that run."
        )
    runs = _under_one_turn_limit(runs)
    info = runs[0].info.model_copy(deep=True)
    info.config.setdefault("configs", {})
    for run in runs[1:]:
        configs, tasks = info.config["configs"].keys() & run.config.configs, info.tasks.keys() & run.info.tasks
        changed = list(differences(info, run.info, configs, tasks))
        if len({info.shard_count, run.info.shard_count} - {None}) > 1:
            changed.append(f"they are split into {run.info.shard_count} and {info.shard_count} shards")
        if changed:
            fix = "Report on them one at a time."
            if any(info.tasks[name].hash != run.info.tasks[name].hash for name in tasks):
                fix += " Or bring the older one up to date, with `run --redo TASK`."
            raise UsageError(
                f"{run.folder} cannot be ranked together with {runs[0].folder}: {'; '.join(changed[:10])}. {fix}"
            )
        info.config["configs"] |= run.info.config.get("configs", {})
        info.imported_from += run.info.imported_from
        info.credit = "; ".join(dict.fromkeys(filter(None, (info.credit, run.info.credit)))) or None
        info.tasks |= run.info.tasks
        info.also_measured_by(run.info.releases)
        info.redone = sorted({*info.redone, *run.info.redone})
        info.started_at = min(info.started_at, run.info.started_at)
        info.sandbox = "none" if run.info.sandbox == "none" else info.sandbox
        info.shards = sorted({*info.shards, *run.info.shards})
        info.shard_count = info.shard_count or run.info.shard_count
    info.planned = dict(sum((Counter(run.info.planned_episodes(run.config.run.trials)) for run in runs), Counter()))
    kept = {name for run in runs for name in run.config.configs if name not in run.info.dropped}
    info.dropped = [name for name in info.config["configs"] if name not in kept]
    info.merged_from, info.repriced = [run.folder.resolve().name for run in runs], []
    return info


def _under_one_turn_limit(runs: Sequence[Run]) -> list[Run]:
    """Different turn limits measure the same thing if no episode came up to the lowest."""
    limits = {run.config.run.max_turns for run in runs}
    if len(limits) == 1 or any(len(episode.turns) >= min(limits) for run in runs for episode in run.lines()):
        return list(runs)
    alike = [replace(run, info=run.info.model_copy(deep=True)) for run in runs]
    for run in alike:
        run.info.config.setdefault("run", {})["max_turns"] = min(limits)
    return alike


def renumbered(
    runs: Sequence[Run], on_left_out: Callable[[Charge], None] = lambda charge: None
) -> Iterator[tuple[Run, Episode]]:
    """The same trial in another run is one more trial, and no replacement.

    An error in a trial that is no longer planned is left out, and `on_left_out` gets what it spent.
    """
    last: dict[tuple[str, str], int] = {}
    for run in (runs := distinct(runs)):
        offsets = dict(last)
        has_plan = not (run.info.imported_from or run.info.merged_from or run.info.drawing)
        for episode in run.lines():
            if has_plan and episode.outcome is Outcome.ERROR and episode.trial > run.config.run.trials:
                for request in episode.requests:
                    on_left_out(Charge.of(request, episode.config, episode.started_at or run.info.started_at))
                continue
            if len(runs) > 1:
                cell = episode.config, episode.task
                episode.trial += offsets.get(cell, 0)
                last[cell] = max(last.get(cell, 0), episode.trial)
            yield run, episode


def write_merged(runs: Sequence[Run], out: Path, transcripts: bool) -> Run:
    """A run directory of its own, which can be gated, kept as a baseline or added to a history."""
    if (out / "run.json").exists() and not open_run(out).info.merged_from:
        raise UsageError(f"{out}: holds a run of its own, which was left as it is. Choose another --out.")
    if out.resolve() in {run.folder.resolve() for run in runs}:
        raise UsageError(f"{out}: is one of the runs to merge. Choose another --out.")
    for _ in renumbered(runs):  # a damaged line must raise before an earlier merge in `out` is replaced
        pass
    names = [run.folder.resolve().name for run in runs]
    info = merged_info(runs).model_copy(update={"merged_from": names})

    def lines(writer: RunWriter) -> Iterator[bytes]:
        for run, episode in renumbered(runs, writer.charge):
            transcript, episode.transcript = run.transcript(episode) if transcripts else None, None
            if transcript:
                writer.add_transcript(episode, transcript)
            yield episode.model_dump_json().encode() + b"\n"

    with closing(RunWriter(out)) as writer:
        writer.empty()
        writer.fill(info, lines(writer))
        for run in distinct(runs):
            for charge in run.unfinished():
                writer.charge(charge)
    return open_run(out)


def distinct(runs: Sequence[Run]) -> list[Run]:
    return list({run.folder.resolve(): run for run in runs}.values())
