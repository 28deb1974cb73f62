"""The whatif command."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from harness.cli.options import TEMPLATES, out_option, parse_settings, settings_option
from harness.cli.output import show
from harness.errors import UsageError, suggest

if TYPE_CHECKING:
    from harness.analysis import Judgement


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
        table = user if not name and key_name(key) in User.model_fields else tables.setdefault(name, {})
        table[key_name(key)] = value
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
