"""Finding the logs of Harbor, Terminal-Bench and Inspect, and choosing the reader for each."""

import json
from collections.abc import Iterator
from pathlib import Path

from harness.config.parsing import read_text
from harness.errors import UsageError
from harness.importers import harbor, inspect, terminal_bench
from harness.importers.row import MAX_SOURCE_BYTES, Trial
from harness.text import excerpt, well_formed

_LOG_KEYS = (b'"eval"', b'"results"', b'"trial_name"')


def is_log(source: Path) -> bool:
    if source.is_dir() or source.suffix.lower() == ".eval":
        return True
    try:
        with source.open("rb") as file:
            head = file.read(4096).replace(b"\0", b"")  # as UTF-16 has them
    except OSError:
        return False
    return source.suffix.lower() == ".json" and any(key in head for key in _LOG_KEYS)


def read_logs(source: Path) -> list[Trial]:
    """A folder may hold each trial twice, in its own file and in the run's. Trials have ids, so each counts once."""
    files = sorted(path for path in source.rglob("*") if _may_hold_results(path)) if source.is_dir() else [source]
    found: dict[object, Trial] = {}
    for path in sorted(files, key=lambda path: len(path.parts)):
        try:
            for key, result in _read(path):
                found.setdefault(key, result._replace(config=well_formed(result.config), task=well_formed(result.task)))
        except UsageError:
            raise
        except Exception as error:  # whatever a damaged archive or an unexpected shape raises
            raise UsageError(
                f"{path}: cannot be read as a Harbor, Terminal-Bench or Inspect result "
                f"({type(error).__name__}: {excerpt(str(error), 100)}). Restore it, or move it away."
            ) from None
    return list(found.values())


def _may_hold_results(path: Path) -> bool:
    if path.name in ("result.json", "results.json") or path.suffix == ".eval":
        return path.is_file()
    if path.suffix != ".json" or not path.is_file():
        return False
    with path.open("rb") as file:
        head = file.read(4096)
    return b'"eval"' in head and b'"version"' in head


def _read(path: Path) -> Iterator[tuple[object, Trial]]:
    """(id, trial) pairs."""
    if path.suffix.lower() == ".eval":
        yield from inspect.read_log(path, inspect.unzip(path))
        return
    data = json.loads(read_text(path, MAX_SOURCE_BYTES))
    if not isinstance(data, dict):
        return  # some file that an agent left behind
    if "eval" in data:
        yield from inspect.read_log(path, data)
    elif "task_name" in data and "trial_name" in data:
        yield data.get("id") or path, harbor.read_trial(data)
    elif "is_resolved" in data:
        yield data.get("id") or path, terminal_bench.read_trial(data, path.resolve().parents[2])
    elif "n_resolved" in data or "resolved_ids" in data or "accuracy" in data:
        for number, trial in enumerate(data.get("results") or ()):
            yield trial.get("id") or (path, number), terminal_bench.read_trial(trial, path.resolve().parent)
