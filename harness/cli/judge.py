"""The commands that rank without measuring: report, import and whatif."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from harness.cli.options import TEMPLATES, out_option, parse_settings, settings_option, transcripts_option
from harness.cli.output import report_on, show
from harness.errors import UsageError, suggest

if TYPE_CHECKING:
    from harness.analysis import Judgement


@click.command()
@click.argument("folders", metavar="DIR...", nargs=-1, required=True, type=click.Path(path_type=Path))
@out_option("Where the reports go. Default: DIR itself, or a new reports/TIMESTAMP for several.")
@settings_option("KEY=VALUE", "Replace a [user] value.")
@transcripts_option
def report(folders: tuple[Path, ...], out: Path | None, settings: tuple[str, ...], transcripts: bool) -> None:
    """Judge stored runs again, under other [user] values. Several are merged into one."""
    from harness.api import new_folder
    from harness.combine import distinct, write_merged
    from harness.judging import judge_runs
    from harness.store import open_run

    runs, user = distinct([open_run(folder) for folder in folders]), parse_settings(settings)
    judgement = judge_runs(runs, user)
    out = out or (folders[0] if len(runs) == 1 else new_folder())
    if len(runs) > 1 or (runs[0].info.missing_shards and out.resolve() != runs[0].folder.resolve()):
        write_merged(runs, out, transcripts)
    sys.exit(show(judgement, out, runs, transcripts))


@click.command("import")
@click.argument("sources", metavar="FILE...", nargs=-1, required=True, type=click.Path(exists=True, path_type=Path))
@click.option(
    "--out", required=True, type=click.Path(file_okay=False, path_type=Path), metavar="DIR", help="A new run directory."
)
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


@click.command()
@click.argument("source", metavar="[FILE|DIR]", required=False, type=click.Path(exists=True, path_type=Path))
@out_option("Also write the reports here.")
@settings_option("[NAME.]KEY=VALUE", "A number of one configuration or of all, or a [user] value.")
@click.option("--example", is_flag=True, help="Print a file of numbers to start from.")
def whatif(source: Path | None, out: Path | None, settings: tuple[str, ...], example: bool) -> None:
    """Rank from bare numbers, or re-time a stored run at another tokens_per_second or ttft_seconds.

    With no FILE and no NAME, it asks whether 6 times the speed is worth 20% more mistakes.
    """
    if example:
        click.echo((TEMPLATES / "whatif.toml").read_text(encoding="utf-8"), nl=False)
        return
    if out and (out / "run.json").exists():
        raise UsageError(f"{out}: holds a measured run, whose reports would be replaced. Choose another --out.")
    values = parse_settings(settings)
    show(_projection(source, values) if source and source.is_dir() else _scenario(source, values), out)


def _sorted_out(values: dict[str, str]) -> tuple[dict[str, str], dict[str, dict[str, str]]]:
    """The [user] values, and the others by configuration, with "" for all."""
    from harness.config import Guess, User
    from harness.userfiles import key_name

    user: dict[str, str] = {}
    tables: dict[str, dict[str, str]] = {"": {}}
    for written, value in values.items():
        name, _, key = written.removeprefix("configs.").rpartition(".")
        if not name and key_name(key) not in Guess.model_fields | User.model_fields:
            raise UsageError(f"--set: unknown key `{key}`. {suggest(key, Guess.model_fields | User.model_fields)}")
        (user if not name and key_name(key) in User.model_fields else tables.setdefault(name, {}))[key_name(key)] = (
            value
        )
    return user, tables


def _scenario(source: Path | None, values: dict[str, str]) -> "Judgement":
    from harness.analysis.whatif import judge_scenario
    from harness.config import Scenario, User
    from harness.userfiles import read_toml, validate

    user, tables = _sorted_out(values)
    shared, base = tables.pop(""), read_toml(source or TEMPLATES / "whatif.toml", Scenario)
    known = {name: guess.model_dump(exclude_none=True) for name, guess in base.configs.items()}
    # Named configurations that are whole in themselves replace the example; anything less changes it.
    if (
        not source
        and tables
        and all({"tokens_per_second", "failure_rate"} <= {*table, *shared} for table in tables.values())
    ):
        known, base = {}, base.model_copy(update={"user": User()})
    configs = {name: known.get(name, {}) | shared | tables.get(name, {}) for name in known | tables}
    return judge_scenario(
        validate(Scenario, {"user": base.user.with_values(user, "--set"), "configs": configs}, "--set")
    )


def _projection(folder: Path, values: dict[str, str]) -> "Judgement":
    from harness.config import Retiming
    from harness.judging import project
    from harness.store import open_run
    from harness.userfiles import validate

    user, tables = _sorted_out(values)
    shared = tables.pop("")
    if not (shared or tables):
        raise UsageError("Say what to change, as in --set NAME.tokens_per_second=500 or --set ttft_seconds=0.2.")
    changes = {name: validate(Retiming, shared | table, "--set") for name, table in tables.items()}
    return project(open_run(folder), changes, validate(Retiming, shared, "--set") if shared else None, user)
