"""Harbor and Terminal-Bench results, and Inspect logs. None says what the model claimed, so a failure is silent."""

import json
import math
import sys
from collections.abc import Iterator
from datetime import datetime
from pathlib import Path
from typing import Any

from harness.config.parsing import read_text
from harness.errors import UsageError
from harness.importers.row import MAX_SOURCE_BYTES, Trial
from harness.text import excerpt, well_formed

# Inspect compresses its logs with zstd.
if sys.version_info >= (3, 14):
    import zipfile
else:
    from backports.zstd import zipfile

_MARKS = (b'"eval"', b'"results"', b'"trial_name"')
_PASSES, _FAILURES = ("c", "true", "yes", "pass", "passed"), ("i", "p", "n", "false", "no", "fail", "failed")


def is_log(source: Path) -> bool:
    if source.is_dir() or source.suffix.lower() == ".eval":
        return True
    try:
        with source.open("rb") as file:
            head = file.read(4096).replace(b"\0", b"")  # as UTF-16 has them
    except OSError:
        return False
    return source.suffix.lower() == ".json" and any(mark in head for mark in _MARKS)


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
    if path.suffix.lower() == ".eval":
        yield from _inspect(path, _unzipped(path))
        return
    data = json.loads(read_text(path, MAX_SOURCE_BYTES))
    if not isinstance(data, dict):
        return  # some file that an agent left behind
    if "eval" in data:
        yield from _inspect(path, data)
    elif "task_name" in data and "trial_name" in data:
        yield data.get("id") or path, _harbor(data)
    elif "is_resolved" in data:
        yield data.get("id") or path, _terminal_bench(data, path.resolve().parents[2])
    elif "n_resolved" in data or "resolved_ids" in data or "accuracy" in data:
        for number, trial in enumerate(data.get("results") or ()):
            yield trial.get("id") or (path, number), _terminal_bench(trial, path.resolve().parent)


def _harbor(trial: dict[str, Any]) -> Trial:
    agent, timing, trouble = trial["agent_info"], trial.get("agent_execution") or {}, trial.get("exception_info") or {}
    model = (agent.get("model_info") or {}).get("name")
    rewards = (trial.get("verifier_result") or {}).get("rewards") or {}
    reward = rewards.get("reward", min(rewards.values(), default=None))
    # The reward decides, even after a time-out. With none, only the agent's own time-out is its failure.
    is_error = reward is None and trouble.get("exception_type") != "AgentTimeoutError"
    return Trial(
        config=f"{agent['name']}/{model}" if model else str(agent["name"]),
        task=str(trial["task_name"]).removeprefix("terminal-bench/"),
        trial=None,
        outcome="error" if is_error else "solved" if (reward or 0) >= 1 else "silent",
        wait_seconds=_between(timing.get("started_at"), timing.get("finished_at")),
        cost_usd=_amount((trial.get("agent_result") or {}).get("cost_usd")),
        error=str(trouble.get("exception_type", "no reward")) if is_error else None,
    )


def _terminal_bench(trial: dict[str, Any], run: Path) -> Trial:
    """A trial with no verdict has failed, as in the published accuracy."""
    name, metadata = run.name, run / "run_metadata.json"
    if metadata.is_file():
        facts = json.loads(read_text(metadata))
        name = "/".join(filter(None, (facts.get("agent_name"), facts.get("model_name")))) or name
    wait = _between(trial.get("agent_started_at"), trial.get("agent_ended_at"))
    return Trial(name, str(trial["task_id"]), None, "solved" if trial["is_resolved"] is True else "silent", wait)


def _unzipped(path: Path) -> dict[str, Any]:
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


def _inspect(path: Path, log: dict[str, Any]) -> Iterator[tuple[object, Trial]]:
    spec = log["eval"]
    for sample in log.get("samples") or ():
        scores, error = list((sample.get("scores") or {}).values()), sample.get("error")
        passed = _is_pass(path, scores[0]["value"]) if scores else None
        failure = "admitted" if sample.get("limit") else "silent"
        costs = [_amount(usage.get("total_cost")) for usage in (sample.get("model_usage") or {}).values()]
        working = _amount(sample.get("working_time"))  # which leaves out retries and queues, as wait_seconds does
        reason = (error.get("message") if isinstance(error, dict) else error) or "no score"
        yield (
            (spec.get("task_id") or spec.get("run_id") or path, sample["id"], sample.get("epoch")),
            Trial(
                config=str(spec["model"]),
                task=f"{spec['task']}/{sample['id']}",
                trial=None,
                outcome="error" if passed is None else "solved" if passed else failure,
                wait_seconds=_amount(sample.get("total_time")) if working is None else working,
                cost_usd=sum(filter(None, costs)) if costs and None not in costs else None,
                error=well_formed(excerpt(str(reason))) if passed is None else None,
            ),
        )


def _is_pass(path: Path, value: Any) -> bool | None:
    if isinstance(value, int | float) and (math.isnan(value) or 0 <= value <= 1):
        return None if math.isnan(value) else value == 1
    if str(value).lower() not in (*_PASSES, *_FAILURES):
        raise UsageError(
            f"{path}: the score {excerpt(repr(value), 60)} is no pass or fail. Export a table with a `passed` column."
        )
    return str(value).lower() in _PASSES


def _between(start: str | None, end: str | None) -> float | None:
    return (
        _amount((datetime.fromisoformat(end) - datetime.fromisoformat(start)).total_seconds())
        if start and end
        else None
    )


def _amount(value: Any) -> float | None:
    return float(value) if type(value) in (int, float) and 0 <= value < 1e12 else None
