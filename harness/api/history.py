"""From a folder of many nights' runs to their history."""

import os
import zlib
from collections.abc import Iterator, Mapping
from contextlib import suppress
from importlib.metadata import version
from pathlib import Path

from harness.analysis import EpisodeTable
from harness.analysis.history import Digest, History, Night, history_of
from harness.api.ranking import tabulate_runs
from harness.errors import BreakevenError, UsageError
from harness.report.history import write_history
from harness.store import Run, open_run, write_whole

MAX_DEPTH = 4


def report_history(folder: Path, user: Mapping[str, str], out: Path) -> History:
    history = read_history(folder, user, out)
    write_history(history, out)
    return history


def read_history(folder: Path, user: Mapping[str, str], out: Path | None = None) -> History:
    """The paths of the nights' reports start from `out`, or else from `folder`."""
    if not folder.is_dir():
        raise UsageError(f"{folder}: no such folder. Name the one that holds the run directories.")
    nights: dict[tuple[object, ...], Night] = {}
    warnings = []
    for path in _run_folders(folder):
        name = path.relative_to(folder).as_posix()
        try:
            run = open_run(path)
            night = Night(name, run.info, run.config, digest_of(run), _report_path(path, out or folder))
        except UsageError as error:
            warnings.append(f"Left out: {error}")
            continue
        if run.info.missing_shards or not night.digest.columns["task"]:
            warnings.append(f"Left out: {name} has no episodes, or is a shard that was not merged.")
            continue
        same = (night.started_at, night.digest.key)  # a copy, such as a pinned baseline, is not another night
        if same not in nights or (night.report and not nights[same].report):
            nights[same] = night
    if not nights:
        raise UsageError(
            f"{folder}: holds no run with results. {' '.join(warnings[:1]) or 'Point `run --out` into it.'}"
        )
    mended = [night for night in nights.values() if night.info.redone]
    current = (night for night in nights.values() if not any(_replaces(other, night) for other in mended))
    ordered = sorted(current, key=lambda night: night.started_at)
    latest = ordered[-1].config
    if any(one.same_model_as for one in latest.configs.values()):
        warnings.append(
            "Each configuration has its own mistakes here. A night's ranking pools them, by `same_model_as`."
        )
    return history_of(ordered, latest.user.with_values(user, "--set"), latest.gate.speed_tolerance, warnings)


def _replaces(mended: Night, copy: Night) -> bool:
    """A copy made before `run --redo` is the same night."""
    return mended.started_at == copy.started_at and set(mended.info.redone) > set(copy.info.redone)


def _report_path(run: Path, out: Path) -> str | None:
    report = run / "report.html"
    return Path(os.path.relpath(report, out)).as_posix() if os.path.isfile(report) else None


def _run_folders(folder: Path, depth: int = MAX_DEPTH) -> Iterator[Path]:
    if os.path.lexists(folder / "run.json") or not os.access(folder, os.R_OK | os.X_OK):
        yield folder  # one that cannot be read may be a run, so it is named as left out
    elif depth:
        for child in sorted(folder.iterdir()):
            if os.path.isdir(child) and not child.name.startswith("."):
                yield from _run_folders(child, depth - 1)


def digest_of(run: Run, episodes: EpisodeTable | None = None) -> Digest:
    """From digest.json, which is made again whenever the run or breakeven has changed."""
    key, path = _key(run), run.folder / "digest.json"
    with suppress(OSError, ValueError):
        if (digest := Digest.model_validate_json(path.read_bytes())).key == key:
            return digest
    digest = Digest.of(episodes or tabulate_runs([run]), key)
    with suppress(BreakevenError):  # an archive may be read-only
        write_whole(path, digest.model_dump_json())
    return digest


def _key(run: Run) -> str:
    checksum = 0
    for name in ("run.json", "episodes.jsonl"):
        with suppress(FileNotFoundError), (run.folder / name).open("rb") as file:
            while block := file.read(2**20):
                checksum = zlib.crc32(block, checksum)
    return f"{version('breakeven')} {checksum:08x}"
