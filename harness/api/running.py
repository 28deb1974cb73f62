"""Measuring a config's endpoints, then reporting on the run. `breakeven run` and `harness.run` both come here."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from harness.config import Config
from harness.errors import BreakevenError, UsageError
from harness.runner import Progress, Shard, execute

if TYPE_CHECKING:
    from harness.analysis import Summary


def run_and_report(
    config: Config,
    base: Path,
    out: Path,
    progress: Progress,
    *,
    transcripts: bool = True,
    shard: Shard | None = None,
    scheduler: str | None = None,
    redo: Sequence[str] = (),
    on_partial: Callable[["Summary"], None] = lambda summary: None,
) -> "Summary":
    """Paths in the config are relative to `base`.

    A run that is interrupted still writes its reports, and gives `on_partial` their summary before it raises.
    """
    try:
        execute(config, base, out, progress, shard, scheduler, redo)
    except (KeyboardInterrupt, BreakevenError) as stop:
        progress.end()
        if not isinstance(stop, UsageError) and (out / "run.json").exists():
            with suppress(BreakevenError):  # on a full disk, the first error is the one to show
                on_partial(_report(out, transcripts))
            progress.notice(f"To go on, run the same command with --out {out}")
        raise
    progress.end()
    return _report(out, transcripts)


def _report(folder: Path, transcripts: bool) -> "Summary":
    from harness.api.reporting import report_new_run  # pandas loads only once the streams have been timed

    return report_new_run(folder, transcripts)
