"""Numbers as spreadsheets write them. The decimal mark is worked out from the whole file, never guessed from a cell."""

import re
from collections.abc import Iterable

from harness.importers.sheets import plain

_UNKNOWN = frozenset({"", "-", "\u2013", "\u2014", "?", "na", "n/a", "#n/a", "nan", "null", "none", "unknown"})
_DRESSING = re.compile(r"^(us)?\$|(\$|usd)$|[\s'\u2019]")
_GROUPED = {
    mark: re.compile(rf"[1-9]\d{{0,2}}([{group}]\d\d)*([{group}]\d{{3}})+([{mark}]\d*)?")
    for mark, group in (".,", ",.")
}
_UNGROUPED = {mark: re.compile(rf"\+?(\d+[{mark}]?\d*|[{mark}]\d+)(e[-+]?\d+)?") for mark in ".,"}


def _bare(cell: str) -> str:
    return _DRESSING.sub("", plain(cell).lower())


def readings(cell: str) -> dict[str, float]:
    """Its value under each decimal mark with which it makes sense."""
    text, found = _bare(cell), {}
    for mark, group in (".,", ",."):
        if _UNGROUPED[mark].fullmatch(text) or _GROUPED[mark].fullmatch(text):
            found[mark] = float(text.replace(group, "").replace(",", "."))
    return found


def decimal_marks(cells: Iterable[str]) -> dict[str, str]:
    """Each mark that some cell can only be read with, and that cell."""
    proof: dict[str, str] = {}
    for cell in cells:
        if len(found := readings(cell)) == 1:
            proof.setdefault(next(iter(found)), cell)
    return proof


def is_unknown(cell: str) -> bool:
    return plain(cell).lower() in _UNKNOWN
