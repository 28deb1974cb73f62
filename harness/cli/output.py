"""How a command ends: with its reports written, its ranking printed and an exit code."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import click

from harness.errors import Exit
from harness.text import printable

if TYPE_CHECKING:
    from harness.analysis import Judgement
    from harness.store import Run


def report_on(folder: Path, transcripts: bool = True) -> Exit:
    from harness.archive import digest_of
    from harness.judging import judge_runs
    from harness.store import open_run

    judgement = judge_runs([run := open_run(folder)])
    if not run.info.imported_from:
        digest_of(run, judgement.evidence)  # while it costs nothing, for `history`
    return show(judgement, folder, [run], transcripts)


def show(judgement: "Judgement", out: Path | None, runs: Sequence["Run"] = (), transcripts: bool = True) -> Exit:
    from harness.report import print_summary, write_reports

    summary = judgement.summary
    if out:
        write_reports(judgement, out, runs, transcripts)
    print_summary(summary)
    if out:
        click.echo(printable(f"Report: {out / 'report.html'}"))
    # An import's gaps are the source's, and nothing here could fill them.
    return Exit.DONE if summary.complete or (summary.basis == "imported" and summary.tasks) else Exit.INCOMPLETE
