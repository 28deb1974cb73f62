"""Inspect's logs, as .json or as the .eval archive. A failure is silent unless the log says how it came about."""

import json
import math
import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from harness.errors import UsageError
from harness.importers.logged import LoggedTrial, timestamp
from harness.importers.trial import MAX_SOURCE_BYTES, Trial, amount, total
from harness.text import excerpt, well_formed

# Inspect compresses its logs with zstd.
if sys.version_info >= (3, 14):
    import zipfile
else:
    from backports.zstd import zipfile

_PASSES = ("c", "true", "yes", "pass", "passed")
_FAILURES = ("i", "p", "n", "false", "no", "fail", "failed")
# A score's `reason` (ScoreReason in inspect_ai/scorer/_metric.py).
_NOT_JUDGED = ("grader_failed", "scoring_failed", "excluded")
_NOT_ANSWERED = ("refusal", "no_response")
_LIMITS = ("message_limit", "token_limit", "turn_limit", "time_limit", "working_limit", "cost_limit")
# A retry may change these, and they do not change what the model is asked.
_CONNECTION_SETTINGS = (
    "adaptive_connections",
    "attempt_timeout",
    "max_connections",
    "max_retries",
    "stream_idle_timeout",
    "timeout",
)
_SAMPLE_KEYS = (
    "id",
    "epoch",
    "uuid",
    "scores",
    "error",
    "limit",
    "invalidation",
    "working_time",
    "total_time",
    "model_usage",
)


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
        # The summaries are far smaller, but a log that was cut short has none, and they omit what was invalidated.
        samples = (
            member("summaries.json")
            if "summaries.json" in names and not log.get("invalidated")
            else (member(name) for name in names if name.startswith("samples/") and name.endswith(".json"))
        )
        return {**log, "samples": [{key: sample.get(key) for key in _SAMPLE_KEYS} for sample in samples]}


def read_log(path: Path, log: dict[str, Any]) -> Iterator[LoggedTrial]:
    """A retry keeps the `task_id`, and a sample that is copied to another log keeps its `uuid`."""
    spec = log["eval"]
    limits = spec.get("config") or {}
    if limits.get("log_samples") is False:
        raise UsageError(f"{path}: was written with --no-log-samples, so it holds no trials. Move it away.")
    # A sample that was queued again is in the log twice, and the later one stands.
    samples = {(str(sample["id"]), sample.get("epoch")): sample for sample in log.get("samples") or ()}
    scorer, part = _headline(log)
    log_id = spec.get("task_id") or spec.get("run_id") or path.resolve()
    recency = (timestamp(spec.get("created")), log.get("status") == "success", path.stat().st_mtime)
    plan = log.get("plan") or {}
    settings = {
        **(spec.get("model_args") or {}),
        **_generation(spec.get("model_generate_config")),
        "base_url": spec.get("model_base_url"),
        "solver": spec.get("solver"),
    }
    suite_settings = {
        **(spec.get("task_args") or {}),
        **_generation(plan.get("config")),
        **{key: limits.get(key) for key in _LIMITS},
        "solver": "+".join(step["solver"] for step in plan.get("steps") or ()),
        "solver_args": spec.get("solver_args"),
        "roles": {role: _role_models(models) for role, models in (spec.get("model_roles") or {}).items()},
    }
    for key, sample in samples.items():
        score = (sample.get("scores") or {}).get(scorer) or {}
        outcome = _outcome(path, sample, score, part)
        trial = Trial(
            config=str(spec["model"]),
            task=f"{spec['task']}/{sample['id']}",
            trial=None,
            outcome=outcome,
            wait_seconds=_wait_seconds(sample),
            cost_usd=total([amount(usage.get("total_cost")) for usage in (sample.get("model_usage") or {}).values()]),
            error=_error(sample, score) if outcome == "error" else None,
        )
        ids = [(log_id, *key), (sample["uuid"], *key)] if sample.get("uuid") else [(log_id, *key)]
        yield LoggedTrial("Inspect", trial, ids, recency, settings, str(spec["task"]), suite_settings)


def _generation(config: dict[str, Any] | None) -> dict[str, Any]:
    return {key: value for key, value in (config or {}).items() if key not in _CONNECTION_SETTINGS}


def _role_models(models: dict[str, Any] | list[dict[str, Any]]) -> list[str]:
    return [one["model"] for one in (models if isinstance(models, list) else [models])]


def _headline(log: dict[str, Any]) -> tuple[str | None, str | None]:
    """The scorer that judges every sample, and the part of its value if it gives several."""
    headline = (log.get("results") or {}).get("headline") or log["eval"].get("headline_metric") or {}
    used = dict.fromkeys(name for sample in log.get("samples") or () for name in sample.get("scores") or ())
    declared = [scorer["name"].rpartition("/")[2] for scorer in log["eval"].get("scorers") or ()]
    choices = (headline.get("scorer"), *declared, *used)
    return next((name for name in choices if name in used), None), headline.get("score")


def _outcome(path: Path, sample: dict[str, Any], score: dict[str, Any], part: str | None) -> str:
    value = score.get("value")
    if isinstance(value, dict) and part in value:
        value = value[part]
    if value is None or sample.get("invalidation") or score.get("reason") in _NOT_JUDGED:
        return "error"
    passed = _is_pass(path, value)
    if passed is None:
        return "error"
    if passed:
        return "solved"
    is_cut_short = sample.get("limit") or sample.get("error")
    return "admitted" if is_cut_short or value == "N" or score.get("reason") in _NOT_ANSWERED else "silent"


def _is_pass(path: Path, value: Any) -> bool | None:
    with suppress(TypeError, ValueError):
        number = float(value)
        if math.isnan(number) or 0 <= number <= 1:
            return None if math.isnan(number) else number == 1
    if str(value).lower() not in (*_PASSES, *_FAILURES):
        raise UsageError(
            f"{path}: the score {excerpt(repr(value), 60)} is not pass or fail. Export a table with a `passed` column."
        )
    return str(value).lower() in _PASSES


def _wait_seconds(sample: dict[str, Any]) -> float | None:
    # The working time leaves out retries and queues, as wait_seconds does. Older logs have only the total.
    working = amount(sample.get("working_time"))
    return amount(sample.get("total_time")) if working is None else working


def _error(sample: dict[str, Any], score: dict[str, Any]) -> str:
    if sample.get("invalidation"):
        return "invalidated"
    error = sample.get("error")
    message = error.get("message") if isinstance(error, dict) else error
    return well_formed(excerpt(str(message or score.get("reason") or "no score")))
