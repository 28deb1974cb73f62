"""The Python API, which the command line uses too."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import datetime
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING, Any

from harness.combine import merged
from harness.config import Retiming, load_config
from harness.errors import UsageError, suggest
from harness.store import Run, open_run
from harness.text import listed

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
    return summarise(gather(episodes, config, info), assumptions)


def project(
    folder: PathLike, changes: Mapping[str, Retiming], for_all: Retiming | None, user: Mapping[str, Any]
) -> "Summary":
    """A stored run as it would have gone at other speeds, with the same mistakes."""
    from harness.analysis import gather, summarise
    from harness.analysis.whatif import retimed

    stored = load(folder)
    measured = {config.name: config for config in rank(stored).configs}
    changes = {**(dict.fromkeys(measured, for_all) if for_all else {}), **changes}
    for name in changes:
        if name not in measured:
            raise UsageError(f"{folder}: has no configuration `{name}`. {suggest(name, measured)}")
        if not measured[name].tokens_per_second:
            raise UsageError(f"{folder}: `{name}` has no measured tokens/s to scale. Use `whatif` with bare numbers.")
    rates = {name: measured[name].tokens_per_second or 0 for name in changes}
    evidence = gather(retimed(stored.lines(), changes, rates), stored.config, stored.info)
    summary = summarise(replace(evidence, basis="projection"), stored.config.user.with_values(user, "--set"))
    made = [
        f"{name} at {key} = {value:g}" for name, change in changes.items() for key, value in change if value is not None
    ]
    summary.warnings.insert(0, f"A projection, not a measurement: {listed(made)}, with the same mistakes and prices.")
    return summary


def new_folder() -> Path:
    stamp = datetime.now().strftime("%Y-%m-%d_%H%M%S")
    names = (Path("reports", f"{stamp}-{number}" if number > 1 else stamp) for number in count(1))
    return next(name for name in names if not name.exists())
