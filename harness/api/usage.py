"""From a team's own agent logs to what its waiting and its tokens cost."""

from collections.abc import Sequence
from pathlib import Path

from harness.errors import UsageError
from harness.report.usage import write_usage
from harness.store import check_writable
from harness.usage.discovery import LOG_NAMES, read_logs
from harness.usage.projection import project
from harness.usage.summary import UsageSummary
from harness.usage.totals import summarise


def report_usage(paths: Sequence[Path], out: Path, factors: tuple[float, float] | None = None) -> UsageSummary:
    """`factors` are a fast tier's speedup and price factor."""
    check_writable(out)
    summary = summarise(read_logs(paths))
    if not summary.rows:
        raise UsageError(
            f"{paths[0]}{' and the other paths' if paths[1:] else ''}: found no work by Claude Code, Codex, opencode "
            f"or pi. Name their logs, or a folder with files named {', '.join(LOG_NAMES)}.",
            *summary.warnings,
        )
    if factors:
        summary.projection = project(summary.rows, *factors)
    write_usage(summary, out)
    return summary
