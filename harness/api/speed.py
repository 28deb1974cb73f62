"""Measuring endpoints under load, then reporting on it."""

from collections.abc import Callable
from datetime import UTC, datetime
from pathlib import Path

from harness.analysis.speed import SpeedSummary, summarise_speed
from harness.config import Config
from harness.errors import UsageError
from harness.records import LoadLevel
from harness.report.speed import write_speed
from harness.runner import Progress
from harness.runner.speed import SpeedPlan, measure_speed
from harness.store import check_writable


def measure_and_report_speed(
    config: Config, plan: SpeedPlan, out: Path, progress: Progress, on_report: Callable[[SpeedSummary], None]
) -> SpeedSummary:
    """The levels that were measured are written and given to `on_report`, even if the test is interrupted."""
    if (out / "speed.json").exists():
        raise UsageError(f"{out}: already holds a speed test, which was left as it is. Choose another --out.")
    check_writable(out)
    started_at = datetime.now(UTC)
    levels: list[LoadLevel] = []
    try:
        measure_speed(config, plan, progress, levels.append)
    finally:
        progress.end()
        summary = summarise_speed(levels, config, len(plan.levels(config)), started_at)
        if levels:
            write_speed(summary, out)
            on_report(summary)
    return summary
