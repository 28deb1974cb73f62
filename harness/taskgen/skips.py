"""Why a commit or a record gave no task, and a log of that so that it is not tried twice."""

import json
import re
from contextlib import suppress
from pathlib import Path

from harness.text import excerpt, without_colour

SKIPPED_FILE = ".skipped.jsonl"
# Best first: pytest's own mark, an exception, and then what the package managers and shells print.
_ERROR_LINES = (
    r"^E  +(.+)",
    r"^[\s#|]*((?:\w+\.)*\w*(?:Error|Exception)\b(?: \[\w+\])?: .+)",
    r"(?s)((?:\u00d7|ERR_PNPM|npm (?:error|ERR!)|\berror\b:? |Cannot find ).+)",
)


class Skip(Exception):
    def __init__(self, reason: str, detail: str = "", *, output: str = "", is_final: bool = False) -> None:
        self.reason, self.detail = reason, detail
        self.output = without_colour(output).strip()
        """What the test runner or the package manager printed."""
        self.is_final = is_final
        """Whether another try would end the same way, and so is not made."""


def error_in(output: str) -> str:
    """The line of a program's output that best says what went wrong."""
    output = without_colour(output).strip()
    found = (match[1] for pattern in _ERROR_LINES if (match := re.search(pattern, output, re.MULTILINE)))
    return excerpt(next(found, " ".join(output.split("\n")[-3:])))


class SkipLog:
    """A fingerprint stands for all that went into a try, so a skip is recalled only while none of that has changed."""

    def __init__(self, out: Path) -> None:
        self._path = out / SKIPPED_FILE
        self._final: dict[str, Skip] = {}
        for line in self._path.read_bytes().splitlines() if self._path.is_file() else ():
            with suppress(ValueError, LookupError, TypeError):  # as when a kill cut it short: that one is tried again
                entry = json.loads(line)
                if entry["is_final"]:
                    self._final[entry["fingerprint"]] = Skip(str(entry["reason"]), str(entry["detail"]))

    def recall(self, fingerprint: str) -> Skip | None:
        return self._final.get(fingerprint)

    def add(self, source: str, fingerprint: str, skip: Skip) -> None:
        entry = {"source": source, "fingerprint": fingerprint, **vars(skip)}
        with self._path.open("a") as file:
            file.write(json.dumps(entry) + "\n")
