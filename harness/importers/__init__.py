"""Results that other harnesses made, turned into a run directory. What a source lacks stays unknown."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from importlib.metadata import version
from pathlib import Path

import orjson

from harness.config import User
from harness.errors import UsageError, suggest
from harness.importers.discovery import is_log, read_logs
from harness.importers.logged import LoggedTrial, count_once
from harness.importers.naming import count_configs, tell_apart
from harness.importers.table import read_table
from harness.importers.trial import MAX_CONFIGS, Trial
from harness.records import RunInfo
from harness.store import RunWriter
from harness.text import well_formed

__all__ = ["ImportOptions", "import_results"]


@dataclass(frozen=True)
class ImportOptions:
    user: User
    baseline: str | None
    names: Sequence[str]
    decimal: str | None
    no_wait: bool
    credit: str | None = None


def import_results(sources: Sequence[Path], out: Path, options: ImportOptions) -> None:
    """Nothing is written unless every source can be read."""
    if (out / "run.json").exists():
        raise UsageError(f"{out}: already holds a run, which was left as it is. Choose another --out.")
    if options.names and len(options.names) != len(sources):
        raise UsageError(f"There are {len(sources)} sources and {len(options.names)} names. Give --name once for each.")
    results = read_sources(sources, options)
    names = list(dict.fromkeys(result.config for result in results))
    if len(names) > MAX_CONFIGS:
        raise UsageError(
            f"{sources[0]}: has {len(names):,} configurations, and the limit is {MAX_CONFIGS}. Are two columns swapped?"
        )
    if options.baseline is not None and options.baseline not in names:
        raise UsageError(f"--baseline names no configuration. {suggest(options.baseline, names)}")
    info = RunInfo(
        started_at=datetime.now(UTC),
        imported_from=[well_formed(source.resolve().name) for source in sources],
        credit=options.credit and well_formed(options.credit),
        config={"run": {"baseline": options.baseline or names[0]}, "user": options.user.model_dump(mode="json")},
        versions={"breakeven": version("breakeven")},
    )
    with closing(RunWriter(out)) as writer:
        writer.fill(info, _lines(results))


def read_sources(sources: Sequence[Path], options: ImportOptions) -> list[Trial]:
    """Each trial once, under its configuration's name, in the order of the sources."""
    names: Sequence[str | None] = [well_formed(name) for name in options.names] or [None] * len(sources)
    distinct = {(source.resolve(), name): source for source, name in zip(sources, names, strict=True)}
    by_source: dict[int, list[Trial]] = {}
    logs: list[LoggedTrial] = []
    for number, ((_, name), source) in enumerate(distinct.items()):
        if is_log(source):
            found = read_logs(source)
            _check_source(source, name, count_configs(found))
            logs += [replace(one if name is None else one.named(name), source=number) for one in found]
        else:
            rows = read_table(source, options.decimal, options.no_wait)
            _check_source(source, name, len({row.config for row in rows}))
            by_source[number] = rows if name is None else [row._replace(config=name) for row in rows]
    logs = count_once(logs)
    for record, trial in zip(logs, [one.trial for one in logs] if options.names else tell_apart(logs), strict=True):
        by_source.setdefault(record.source, []).append(trial)
    return [trial for number in sorted(by_source) for trial in by_source[number]]


def _check_source(source: Path, name: str | None, configs: int) -> None:
    if not configs:
        raise UsageError(f"{source}: holds no results. Check that the run or the export finished.")
    if name is not None and configs > 1:
        raise UsageError(f"{source}: holds several configurations, which one --name would mix. Leave it out.")


def _lines(results: Iterable[Trial]) -> Iterator[bytes]:
    """A trial number that is missing, or that an earlier source has used, becomes the next free one."""
    taken: set[tuple[str, str, int]] = set()
    counts: Counter[tuple[str, str]] = Counter()
    for result in results:
        trial = result.trial
        while trial is None or (result.config, result.task, trial) in taken:
            counts[result.config, result.task] += 1
            trial = counts[result.config, result.task]
        taken.add((result.config, result.task, trial))
        fields = {key: value for key, value in zip(Trial._fields, result, strict=True) if value is not None}
        yield orjson.dumps({**fields, "trial": trial, "wait_seconds": result.wait_seconds}) + b"\n"
