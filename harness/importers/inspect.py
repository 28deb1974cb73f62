"""Inspect's logs, as .json or as the .eval archive. A failure counts as silent unless the sample hit a limit."""

import json
import math
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from harness.errors import UsageError
from harness.importers.row import MAX_SOURCE_BYTES, Trial, amount
from harness.text import excerpt, well_formed

# Inspect compresses its logs with zstd.
if sys.version_info >= (3, 14):
    import zipfile
else:
    from backports.zstd import zipfile

_PASSES = ("c", "true", "yes", "pass", "passed")
_FAILURES = ("i", "p", "n", "false", "no", "fail", "failed")


def unzip(path: Path) -> dict[str, Any]:
    """An .eval archive in the shape of a .json log, without the transcripts."""
    with zipfile.ZipFile(path) as archive:

        def member(name: str) -> Any:
            if archive.getinfo(name).file_size > MAX_SOURCE_BYTES:
                raise UsageError(
                    f"{path}: {name} is larger than the limit of {MAX_SOURCE_BYTES:,} bytes. Split the log."
                )
            return json.loads(archive.read(name))

        names = archive.namelist()
        log: dict[str, Any] = member("header.json" if "header.json" in names else "_journal/start.json")
        # The summaries are far smaller, but a log that was cut short has none.
        samples = (
            member("summaries.json")
            if "summaries.json" in names
            else (member(name) for name in names if name.startswith("samples/"))
        )
        keys = ("id", "epoch", "scores", "error", "limit", "working_time", "total_time", "model_usage", "uuid")
        return {**log, "samples": [{key: sample.get(key) for key in keys} for sample in samples]}


def read_log(path: Path, log: dict[str, Any]) -> Iterator[tuple[object, Trial]]:
    """(id, trial) pairs. The id is the same in both formats of one log."""
    spec = log["eval"]
    log_id = spec.get("task_id") or spec.get("run_id") or path
    for sample in log.get("samples") or ():
        outcome = _outcome(path, sample)
        trial = Trial(
            config=str(spec["model"]),
            task=f"{spec['task']}/{sample['id']}",
            trial=None,
            outcome=outcome,
            wait_seconds=_wait_seconds(sample),
            cost_usd=_cost(sample),
            error=_error(sample) if outcome == "error" else None,
        )
        yield (log_id, sample["id"], sample.get("epoch")), trial


def _outcome(path: Path, sample: dict[str, Any]) -> str:
    scores = list((sample.get("scores") or {}).values())
    passed = _is_pass(path, scores[0]["value"]) if scores else None
    if passed is None:
        return "error"
    if passed:
        return "solved"
    return "admitted" if sample.get("limit") else "silent"


def _is_pass(path: Path, value: Any) -> bool | None:
    if isinstance(value, int | float) and (math.isnan(value) or 0 <= value <= 1):
        return None if math.isnan(value) else value == 1
    if str(value).lower() not in (*_PASSES, *_FAILURES):
        raise UsageError(
            f"{path}: the score {excerpt(repr(value), 60)} is not pass or fail. Export a table with a `passed` column."
        )
    return str(value).lower() in _PASSES


def _wait_seconds(sample: dict[str, Any]) -> float | None:
    # The working time leaves out retries and queues, as wait_seconds does. Older logs have only the total.
    working = amount(sample.get("working_time"))
    return amount(sample.get("total_time")) if working is None else working


def _cost(sample: dict[str, Any]) -> float | None:
    """Unknown unless every model that the sample used has a cost."""
    costs = [amount(usage.get("total_cost")) for usage in (sample.get("model_usage") or {}).values()]
    if not costs or None in costs:
        return None
    return sum(cost for cost in costs if cost)


def _error(sample: dict[str, Any]) -> str:
    error = sample.get("error")
    message = error.get("message") if isinstance(error, dict) else error
    return well_formed(excerpt(str(message or "no score")))
