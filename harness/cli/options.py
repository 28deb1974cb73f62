"""Options that several commands share."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING

import click

from harness.errors import UsageError

if TYPE_CHECKING:
    from harness.config import Config, Selection

Command = Callable[..., None]

TEMPLATES = Path(__file__).with_name("templates")
config_argument = click.argument("config", type=click.Path(path_type=Path), default="breakeven.toml")
transcripts_option = click.option(
    "--no-transcripts",
    "transcripts",
    flag_value=False,
    default=True,
    help="Leave code, prompts and the text of models and errors out of the reports, for sharing.",
)
full_option = click.option("--full", is_flag=True, help="Print every table and warning, and put them in summary.md.")
_SELECTORS = {
    ("--task", "name"): "Only tasks with this name; * matches anything.",
    ("--kind", "kind"): "Only tasks of this kind.",
    ("--difficulty", "difficulty"): "Only routine tasks, or only hard ones.",
    ("--tag", "tag"): "Only tasks with this tag, such as smoke.",
    ("--not-tag", "not_tag"): "No task with this tag.",
}


def out_option(help: str, required: bool = False) -> Callable[[Command], Command]:
    folder = click.Path(file_okay=False, path_type=Path)
    return click.option("--out", type=folder, required=required, metavar="DIR", help=help)


def settings_option(metavar: str, help: str) -> Callable[[Command], Command]:
    return click.option("--set", "settings", multiple=True, metavar=metavar, help=f"{help} May be repeated.")


def selection_options(command: Command) -> Command:
    for names, help in reversed(_SELECTORS.items()):
        command = click.option(*names, multiple=True, help=help)(command)
    return command


def selection_from(flags: Mapping[str, tuple[str, ...]], base: "Selection | None" = None) -> "Selection":
    """A flag may be repeated or hold a list with commas, and replaces the same key of the config."""
    from harness.config import Selection

    given = {
        key: [word.strip() for value in values for word in value.split(",")] for key, values in flags.items() if values
    }
    return (base or Selection()).model_copy(update=given)


def selected_config(path: Path, flags: Mapping[str, tuple[str, ...]]) -> "Config":
    from harness.config import load_config

    config = load_config(path)
    return config.with_run(select=selection_from(flags, config.run.select))


def parse_settings(settings: tuple[str, ...]) -> dict[str, str]:
    if malformed := [setting for setting in settings if "=" not in setting]:
        raise UsageError(f"--set {malformed[0]}: there is no value. Write KEY=VALUE, with no spaces.")
    return {
        key.strip().removeprefix("user."): value.strip()
        for key, _, value in (setting.partition("=") for setting in settings)
    }
