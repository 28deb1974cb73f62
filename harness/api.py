"""The functions of the Python API."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from harness.config import load_config
from harness.store import Run, new_folder, open_run

if TYPE_CHECKING:
    from harness.analysis import Summary

PathLike = str | os.PathLike[str]


def run(config: PathLike = "breakeven.toml", out: PathLike | None = None) -> Run:
    """Measure the config's endpoints and write the run directory, reports included. An existing one is resumed."""
    from harness.judging import judge_runs
    from harness.report import write_reports
    from harness.runner import Events, execute

    folder = Path(out) if out else new_folder()
    execute(load_config(Path(config)), Path(config).parent, folder, Events())
    stored = load(folder)
    write_reports(judge_runs([stored]), folder, [stored])
    return stored


def load(folder: PathLike) -> Run:
    """Open a stored run."""
    return open_run(Path(folder))


def rank(runs: Run | PathLike | Sequence[Run | PathLike], /, **user: Any) -> "Summary":
    """Judge a run, or several as one. Keywords replace the run's [user] values."""
    from harness.judging import judge_runs

    several = [runs] if isinstance(runs, Run | str | os.PathLike) else runs
    return judge_runs([one if isinstance(one, Run) else load(one) for one in several], user, "[user]").summary
