"""Finding the logs of Harbor, Terminal-Bench and Inspect, and choosing the reader for each."""

import json
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import Any

from harness.config.parsing import read_text
from harness.errors import UsageError
from harness.importers import harbor, inspect, terminal_bench
from harness.importers.logged import LoggedTrial
from harness.importers.trial import MAX_SOURCE_BYTES
from harness.text import excerpt, well_formed

_LOG_KEYS = (b'"eval"', b'"results"', b'"trial_name"', b'"n_total_trials"')


def is_log(source: Path) -> bool:
    if source.is_dir() or source.suffix.lower() == ".eval":
        return True
    try:
        with source.open("rb") as file:
            head = file.read(4096).replace(b"\0", b"")  # as UTF-16 has them
    except OSError:
        return False
    is_list = head.lstrip(b"\xef\xbb\xbf\xff\xfe \t\r\n").startswith(b"[")
    return source.suffix.lower() == ".json" and not is_list and any(key in head for key in _LOG_KEYS)


def read_logs(source: Path) -> list[LoggedTrial]:
    """Every record of a trial. A folder may hold several of each, as in the trial's own file and in the run's."""
    found: list[LoggedTrial] = []
    trial_folders: set[Path] = set()
    files = sorted(source.rglob("*"), key=lambda path: (len(path.parts), path)) if source.is_dir() else [source]
    for path in files:
        try:
            # What lies deeper in a trial's folder is the agent's work, whatever it is called.
            if path != source and not (_may_hold_results(path) and trial_folders.isdisjoint(path.parent.parents)):
                continue
            data = _load(path)
            if isinstance(data, dict):
                found += map(_well_formed, _read(path, data))
                if data.get("trial_name") == path.resolve().parent.name:
                    trial_folders.add(path.parent)
        except UsageError:
            raise
        except Exception as error:  # whatever a damaged archive or an unexpected shape raises
            raise UsageError(
                f"{path}: cannot be read as a Harbor, Terminal-Bench or Inspect result "
                f"({type(error).__name__}: {excerpt(str(error), 100)}). Restore it, or move it away."
            ) from None
    return found


def _may_hold_results(path: Path) -> bool:
    if path.name in ("result.json", "results.json") or path.suffix == ".eval":
        return path.is_file()
    if path.suffix != ".json" or not path.is_file():
        return False
    with path.open("rb") as file:
        head = file.read(4096)
    return b'"eval"' in head and b'"version"' in head


def _load(path: Path) -> Any:
    return inspect.unzip(path) if path.suffix.lower() == ".eval" else json.loads(read_text(path, MAX_SOURCE_BYTES))


def _read(path: Path, data: dict[str, Any]) -> Iterable[LoggedTrial]:
    folder = path.resolve().parent
    if "eval" in data:
        return inspect.read_log(path, data)
    if "task_name" in data and "trial_name" in data:
        return [harbor.read_trial(data, folder.parent)]
    if "trial_results" in data:
        return [harbor.read_trial(trial, folder) for trial in data["trial_results"]]
    if "is_resolved" in data:
        return terminal_bench.read_trials([data], folder.parent.parent, is_own_file=True)
    if "n_resolved" in data or "resolved_ids" in data or "accuracy" in data:
        return terminal_bench.read_trials(data.get("results") or [], folder, is_own_file=False)
    return []


def _well_formed(record: LoggedTrial) -> LoggedTrial:
    trial = record.trial
    return replace(record, trial=trial._replace(config=well_formed(trial.config), task=well_formed(trial.task)))
