"""The tasks import command."""

import sys
from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from harness.cli.options import out_option
from harness.cli.tasks import print_candidates, print_totals, sandbox_option
from harness.errors import Exit, UsageError
from harness.formatting import count
from harness.text import excerpt, one_line

if TYPE_CHECKING:
    from harness.taskgen import RecordCandidate

QUOTED_LINES = 8


@click.command("import")
@click.argument("source", metavar="FILE", type=click.Path(exists=True, path_type=Path))
@out_option("Where the tasks go.", required=True)
@click.option("--limit", type=click.IntRange(1), help="Stop after this many tasks.")
@click.option(
    "--only", multiple=True, metavar="PATTERN", help="SWE-bench: an instance or a repository; * is a wildcard."
)
@click.option(
    "--repos",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help="SWE-bench: a folder of your clones. Default: fetch each commit from GitHub.",
)
@click.option(
    "--timeout-seconds", type=click.IntRange(1), default=600, show_default=True, help="SWE-bench: for one test run."
)
@click.option("--retry", is_flag=True, help="SWE-bench: try again what an earlier import skipped.")
@sandbox_option
def import_tasks(source: Path, out: Path, only: tuple[str, ...], **options: Any) -> None:
    """Make tasks from SWE-bench's JSONL or Parquet, HumanEval's JSONL, or a folder of Exercism's Python exercises."""
    from harness import taskgen

    if taskgen.holds_records(source):
        records = taskgen.read_records(source, only)
        click.echo(
            f"{count(len(records), 'record')}. Each takes a build and three runs of its tests. After Ctrl-C, the same "
            "command resumes.",
            err=True,
        )
        _print_progress(
            taskgen.import_records(records, source, out, taskgen.RecordOptions(**options)), len(records), out
        )
    elif only or options["repos"]:
        raise UsageError(f"{source}: is not in SWE-bench's format, which --only and --repos are for. Leave them out.")
    else:
        print_candidates(taskgen.import_tasks(source, out, options["limit"], options["sandbox"]), out)


def _print_progress(candidates: Iterable["RecordCandidate"], total: int, out: Path) -> None:
    from harness.taskgen import ALREADY_THERE, SKIPPED_FILE

    reasons: Counter[str] = Counter()
    written = []
    for number, candidate in enumerate(candidates, 1):
        click.echo(one_line(f"[{number:>{len(str(total))}}/{total}] {_describe(candidate)}"))
        for line in candidate.output.splitlines()[-QUOTED_LINES:]:
            click.echo(one_line(f"  | {excerpt(line, 200)}"))
        if candidate.task:
            written.append(candidate)
        else:
            reasons[candidate.reason] += 1
    print_totals(len(written), reasons, out)
    if weakened := [candidate for candidate in written if candidate.dropped]:
        dropped = sum(candidate.dropped for candidate in weakened)
        listed = dropped + sum(candidate.tests for candidate in written)
        click.echo(
            f"Dropped {dropped:,} of {count(listed, 'test')}, in {count(len(weakened), 'task')}: "
            "the gold patch does not pass them here."
        )
    if reasons.keys() - {ALREADY_THERE} and (out / SKIPPED_FILE).exists():
        click.echo(one_line(f"What each failed build or test run printed is in {out / SKIPPED_FILE}."))
    sys.exit(Exit.DONE if written or reasons[ALREADY_THERE] else Exit.FAILED)


def _describe(candidate: "RecordCandidate") -> str:
    if not candidate.task:
        return f"skipped  {candidate.source}: {candidate.reason}{candidate.aside}"
    line = f"wrote    {candidate.task}: {count(candidate.tests, 'test')}"
    if candidate.dropped:
        line += f", and {candidate.dropped:,} dropped"
    if candidate.dropped_fail_to_pass:
        line += f" ({candidate.dropped_fail_to_pass:,} of FAIL_TO_PASS)"
    return line
