"""The use cases. This is the only layer that joins the runner, the store, the analysis and the reports.

The three functions here are public. They import on demand, so that `harness.load` does not pay for pandas or the SDKs.
"""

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
    from harness.api.running import run_and_report
    from harness.runner import Progress

    folder = Path(out) if out else new_folder()
    run_and_report(load_config(Path(config)), Path(config).parent, folder, Progress())
    return load(folder)


def load(folder: PathLike) -> Run:
    """Open a stored run."""
    return open_run(Path(folder))


def rank(runs: Run | PathLike | Sequence[Run | PathLike], /, **user: Any) -> "Summary":
    """Rank a run, or several as one. Keywords replace the run's [user] values."""
    from harness.api.ranking import rank_runs

    several = [runs] if isinstance(runs, Run | str | os.PathLike) else runs
    return rank_runs([one if isinstance(one, Run) else load(one) for one in several], user, "[user]").summary
