"""A summary as a terminal table, HTML, Markdown, JUnit and JSON."""

from collections.abc import Sequence
from pathlib import Path

from harness.analysis import Ranking, Summary
from harness.report.formats.html import render_html
from harness.report.formats.junit import render_junit
from harness.report.formats.markdown import render_markdown
from harness.report.formats.terminal import print_summary
from harness.store import Run, write_whole

__all__ = ["print_summary", "write_markdown", "write_reports"]


def write_reports(ranking: Ranking, folder: Path, runs: Sequence[Run] = (), transcripts: bool = True) -> None:
    """With the `runs` that were ranked, the page also shows their episodes.

    To keep all text out, rank and pass runs that were opened for sharing: `transcripts=False` drops only transcripts.
    """
    summary = ranking.summary
    write_whole(folder / "summary.json", summary.model_dump_json(indent=2) + "\n")
    write_markdown(summary, folder)
    write_whole(folder / "junit.xml", render_junit(summary))
    write_whole(folder / "report.html", render_html(ranking, runs, transcripts))


def write_markdown(summary: Summary, folder: Path, full: bool = False) -> None:
    write_whole(folder / "summary.md", render_markdown(summary, full))
