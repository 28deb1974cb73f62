"""Terminal-Bench's results.json. It does not say what the model claimed, so a failure counts as silent."""

import json
from pathlib import Path
from typing import Any

from harness.config.parsing import read_text
from harness.importers.row import Trial, seconds_between


def read_trial(trial: dict[str, Any], run_folder: Path) -> Trial:
    """A trial with no verdict has failed, as in the published accuracy."""
    return Trial(
        config=_config_name(run_folder),
        task=str(trial["task_id"]),
        trial=None,
        outcome="solved" if trial["is_resolved"] is True else "silent",
        wait_seconds=seconds_between(trial.get("agent_started_at"), trial.get("agent_ended_at")),
    )


def _config_name(run_folder: Path) -> str:
    path = run_folder / "run_metadata.json"
    metadata = json.loads(read_text(path)) if path.is_file() else {}
    names = [metadata[key] for key in ("agent_name", "model_name") if metadata.get(key)]
    return "/".join(names) or run_folder.name
