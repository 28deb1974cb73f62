"""The Python API, which the command line uses too."""

import os
from collections.abc import Sequence
from datetime import datetime
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING, Any

from harness.combine import merged
from harness.config import load_config
from harness.store import Run, open_run

if TYPE_CHECKING:
    from harness.analysis import Summary

PathLike = str | os.PathLike[str]


def run(config: PathLike = "breakeven.toml", out: PathLike | None = None) -> Run:
    """Measure the config's endpoints and write the run directory, reports included. An existing one is resumed."""
    from harness.report import write_reports
    from harness.runner import Events, execute

    folder = Path(out) if out else new_folder()
    execute(load_config(Path(config)), Path(config).parent, folder, Events())
    stored = load(folder)
    write_reports(rank(stored), folder)
    return stored


def load(folder: PathLike) -> Run:
    """Open a stored run."""
    return open_run(Path(folder))


def rank(runs: Run | PathLike | Sequence[Run | PathLike], /, **user: Any) -> "Summary":
    """Judge a run, or several as one. Keywords replace the run's [user] values."""
    from harness.analysis import gather, summarise

    several = [runs] if isinstance(runs, Run | str | os.PathLike) else runs
    info, config, episodes = merged([one if isinstance(one, Run) else load(one) for one in several])
    assumptions = config.user.with_values(user, "[user]")
    return summarise(gather(episodes, config, info.tasks, info.sandbox), assumptions)


def new_folder() -> Path:
    stamp = datetime.now().strftime("%Y-%m-%d_%H%M%S")
    names = (Path("reports", f"{stamp}-{number}" if number > 1 else stamp) for number in count(1))
    return next(name for name in names if not name.exists())
