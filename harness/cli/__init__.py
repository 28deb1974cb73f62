"""The command line. Commands import what they need when they run, so that --help stays quick."""

import atexit
import gc
import os
import signal
import sys
import traceback
from contextlib import suppress
from pathlib import Path
from typing import Any, NoReturn

import click

from harness.cli.check import check
from harness.cli.gate import gate
from harness.cli.history import history
from harness.cli.import_results import import_
from harness.cli.import_tasks import import_tasks
from harness.cli.init import init
from harness.cli.mine import mine
from harness.cli.mock import mock
from harness.cli.report import report
from harness.cli.run import demo, run
from harness.cli.show import show
from harness.cli.speed import speed
from harness.cli.tasks import tasks
from harness.cli.usage import usage
from harness.cli.whatif import whatif
from harness.errors import BreakevenError, Exit
from harness.text import excerpt, one_line


class _Group(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except BreakevenError as error:
            first, *rest = error.args or [type(error).__name__]
            _leave(error.exit_code, f"Error: {first}", *rest)
        except KeyboardInterrupt:
            _leave(Exit.INTERRUPTED, "Interrupted.")
        except BrokenPipeError:
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or Python's last flush fails too
            _leave(Exit.INCOMPLETE)
        except (SystemExit, click.ClickException, click.exceptions.Exit):
            raise
        except BaseException as error:  # Python would exit with 1, which from `gate` means "clearly worse"
            _leave(Exit.INCOMPLETE, f"Error: {_unexpected(error)}")


def _unexpected(error: BaseException) -> str:
    frame = traceback.extract_tb(error.__traceback__)[-1]
    return (
        f"breakeven stopped on an unexpected {type(error).__name__} at {Path(frame.filename).name}:{frame.lineno} "
        f"({excerpt(str(error))}). Finished episodes are kept. If the files that it read are sound, report this bug."
    )


def _leave(code: Exit, *lines: str) -> NoReturn:
    with suppress(OSError):  # the exit code matters even if nobody reads the message
        for line in lines:
            click.echo(one_line(line), err=True)
    sys.exit(code)


@click.group(cls=_Group, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="breakeven")
def cli() -> None:
    """Rank LLM configurations by the minutes of your time that coding work takes."""


tasks.add_command(mine)
tasks.add_command(import_tasks)
for command in (demo, init, check, run, report, show, gate, history, import_, whatif, speed, usage, tasks, mock):
    cli.add_command(command)


def main() -> None:
    gc.set_threshold(50_000)  # or a fifth of the time of the imports goes on collections that free nothing
    atexit.register(gc.freeze)  # or Python spends half a second on the SDKs' objects as it leaves
    signal.signal(signal.SIGINT, signal.default_int_handler)  # a shell starts background jobs with it ignored
    signal.signal(signal.SIGTERM, lambda *_: signal.raise_signal(signal.SIGINT))  # how CI systems cancel a job
    for stream in (sys.stdout, sys.stderr):
        if reconfigure := getattr(stream, "reconfigure", None):
            reconfigure(errors="backslashreplace")
    cli(prog_name="breakeven")
