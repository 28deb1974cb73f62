"""Terminal-Bench's results.json. It does not say what the model claimed, only whether the agent was cut short."""

import json
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from harness.config.parsing import read_text
from harness.importers.logged import LoggedTrial
from harness.importers.trial import Trial, seconds_between

# The failure modes (terminal_bench/agents/failure_mode.py) in which the agent never said that it was done. The others
# are about the tests, or say nothing.
_CUT_SHORT = (
    "agent_installation_failed",
    "agent_timeout",
    "context_length_exceeded",
    "fatal_llm_parse_error",
    "output_length_exceeded",
    "unknown_agent_error",
)


def read_trials(trials: list[dict[str, Any]], run_folder: Path, *, is_own_file: bool) -> Iterator[LoggedTrial]:
    """A resumed run makes a trial again under its old name, and the trial's own file is then the one to trust."""
    path = run_folder / "run_metadata.json"
    metadata = json.loads(read_text(path)) if path.is_file() else {}
    options = dict(metadata.get("agent_kwargs") or {})
    model = options.pop("model_name", None)
    model = metadata.get("model_name") or model
    config = "/".join(filter(None, (metadata.get("agent_name"), model))) or run_folder.name
    names = Counter(trial.get("trial_name") for trial in trials)
    for trial in trials:
        name = trial.get("trial_name")
        ids = [trial.get("id"), trial.get("uuid"), (run_folder, name) if name and names[name] == 1 else None]
        wait = seconds_between(trial.get("agent_started_at"), trial.get("agent_ended_at"))
        yield LoggedTrial(
            "Terminal-Bench",
            Trial(config, str(trial["task_id"]), None, _outcome(trial), wait),
            ids=list(filter(None, ids)),
            recency=(is_own_file,),
            settings=options,
            run_folder=run_folder,
            names_model=bool(model),
        )


def _outcome(trial: dict[str, Any]) -> str:
    """A trial with no verdict has failed, as in the published accuracy."""
    if trial.get("is_resolved") is True:
        return "solved"
    return "admitted" if trial.get("failure_mode") in _CUT_SHORT else "silent"
