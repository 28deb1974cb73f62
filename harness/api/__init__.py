"""The use cases. This is the only layer that joins the runner, the store, the analysis and the reports.

The names here are public. They import on demand, so that `harness.load` does not pay for pandas or the SDKs.
"""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from harness import store
from harness.config import load_config
from harness.store import new_folder, open_run

if TYPE_CHECKING:
    import pandas as pd

    from harness.analysis import Summary

PathLike = str | os.PathLike[str]


class Run(store.Run):
    """A stored run, finished or not."""

    def to_frame(self, /, **user: Any) -> "pd.DataFrame":
        """A row for each episode, with its user minutes. Keywords replace the run's [user] values."""
        from harness.analysis.episode_minutes import episode_frame
        from harness.api.ranking import tabulate_runs

        return episode_frame(tabulate_runs([self]), self.config.user.with_values(user, "[user]"))


def run(config: PathLike = "breakeven.toml", out: PathLike | None = None, *, redo: str | Sequence[str] = ()) -> Run:
    """Measure the config's endpoints and write the run directory, reports included. An existing one is resumed.

    The tasks in `redo` are measured again, for every configuration.
    """
    from harness.api.running import run_and_report
    from harness.runner import Progress

    folder = Path(out) if out else new_folder()
    tasks = [redo] if isinstance(redo, str) else list(redo)
    run_and_report(load_config(Path(config)), Path(config).parent, folder, Progress(), redo=tasks)
    return load(folder)


def load(folder: PathLike) -> Run:
    """Open a stored run."""
    stored = open_run(Path(folder))
    return Run(stored.folder, stored.info, stored.config)


def rank(runs: Run | PathLike | Sequence[Run | PathLike], /, **user: Any) -> "Summary":
    """Rank a run, or several as one. Keywords replace the run's [user] values."""
    from harness.api.ranking import rank_runs

    several = [runs] if isinstance(runs, store.Run | str | os.PathLike) else runs
    return rank_runs([one if isinstance(one, store.Run) else load(one) for one in several], user, "[user]").summary
