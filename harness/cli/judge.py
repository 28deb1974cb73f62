"""The commands that rank stored results: report and import."""

import sys
from pathlib import Path
from typing import Any

import click

from harness.cli.options import out_option, parse_settings, settings_option, transcripts_option
from harness.cli.output import report_on, show


@click.command()
@click.argument("folders", metavar="DIR...", nargs=-1, required=True, type=click.Path(path_type=Path))
@out_option("Where the reports go. Default: DIR itself, or a new reports/TIMESTAMP for several.")
@settings_option("KEY=VALUE", "Replace a [user] value.")
@transcripts_option
def report(folders: tuple[Path, ...], out: Path | None, settings: tuple[str, ...], transcripts: bool) -> None:
    """Judge stored runs again, under other [user] values. Several are merged into one."""
    from harness.combine import distinct, write_merged
    from harness.judging import judge_runs
    from harness.store import new_folder, open_run

    runs, user = distinct([open_run(folder) for folder in folders]), parse_settings(settings)
    judgement = judge_runs(runs, user)
    out = out or (folders[0] if len(runs) == 1 else new_folder())
    # A lone shard too, so that a job whose other shards are missing still has a run to gate.
    if len(runs) > 1 or (runs[0].info.missing_shards and out.resolve() != runs[0].folder.resolve()):
        write_merged(runs, out, transcripts)
        judgement.summary.complete &= not (judgement.evidence and judgement.evidence.info.missing_shards)
    sys.exit(show(judgement, out, runs, transcripts))


@click.command("import")
@click.argument("sources", metavar="FILE...", nargs=-1, required=True, type=click.Path(exists=True, path_type=Path))
@out_option("A new run directory.", required=True)
@click.option("--baseline", help="Default: the first configuration.")
@click.option(
    "--name", "names", multiple=True, help="The configuration's name, once for each FILE, in place of what a log says."
)
@click.option(
    "--decimal", type=click.Choice([".", ","]), help="The table's decimal mark, where its numbers do not show it."
)
@click.option("--no-wait", is_flag=True, help="The table has no times: rank on mistakes alone.")
@settings_option("KEY=VALUE", "Set a [user] value.")
def import_(sources: tuple[Path, ...], out: Path, settings: tuple[str, ...], **options: Any) -> None:
    """Rank results made elsewhere: a CSV or JSONL table, Harbor or Terminal-Bench results, or Inspect logs."""
    from harness.config import User
    from harness.foreign import ImportOptions, import_results

    import_results(sources, out, ImportOptions(user=User().with_values(parse_settings(settings), "--set"), **options))
    sys.exit(report_on(out))
