"""Errors that reach the user as a message and an exit code, never as a traceback."""

from collections.abc import Iterable
from difflib import get_close_matches
from enum import IntEnum

DISK_FULL = "the disk that holds the workspaces is full. Free some space, or set TMPDIR"


class Exit(IntEnum):
    DONE = 0
    FAILED = 1
    USAGE = 2
    INCOMPLETE = 3
    INTERRUPTED = 130


class BreakevenError(Exception):
    """The message names the cause and the fix."""

    exit_code = Exit.INCOMPLETE

    def __str__(self) -> str:
        """Each argument is one line. A line break inside an argument came from outside, and is printed as `\\n`."""
        return "\n".join(self.args)


class UsageError(BreakevenError):
    """Bad usage, config or input."""

    exit_code = Exit.USAGE


class BudgetSpent(BreakevenError):
    """Raised in place of sending a request. Its episode counts as not run."""


class MachineError(Exception):
    """Trouble on this machine spoilt an episode. It becomes an `error`, which is run again and never ranked."""


def suggest(given: str, known: Iterable[str]) -> str:
    """A sentence that offers the nearest known word, or else lists them."""
    words = list(known)
    if nearest := get_close_matches(given.lower(), words, n=1):
        return f"Did you mean `{nearest[0]}`?"
    return f"Choose from: {', '.join(words)}."
