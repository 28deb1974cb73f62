"""The words in which a table says how a trial ended."""

from harness.errors import suggest
from harness.importers.cells import is_unknown, plain
from harness.records import Outcome
from harness.text import excerpt

# Spreadsheets write TRUE and FALSE in their own language.
_TRUE = {"true", "t", "yes", "y", "1", "1.0", "1,0", "pass", "passed", "wahr", "vrai", "verdadero", "vero", "waar"}
_FALSE = {"false", "f", "no", "n", "0", "0.0", "0,0", "fail", "failed", "falsch", "faux", "falso", "onwaar"}


def is_verdict(cell: str) -> bool:
    return plain(cell).strip('"').lower() in (*_TRUE, *_FALSE, *Outcome)


def read_outcome(passed: str, outcome: str) -> str:
    said, named = plain(passed).lower().rstrip("."), plain(outcome).lower().rstrip(".")
    if named and named not in list(Outcome):
        raise ValueError(f"`outcome` is {excerpt(outcome, 40)!r}. {suggest(named, list(Outcome))}")
    if said not in _TRUE | _FALSE and not (named and is_unknown(said)):
        raise ValueError(
            f"`passed` is {excerpt(passed, 40)!r}. Write true or false, or give an `outcome` such as error."
        )
    if named and said in _TRUE | _FALSE and (said in _TRUE) != (named == "solved"):
        raise ValueError(f"`passed` is {said} but `outcome` is {named}. Correct one of them.")
    return named or ("solved" if said in _TRUE else "silent")
