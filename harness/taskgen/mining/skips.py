"""Why a change gave no task, and a log of that so that it is not tried twice."""

import json
import re
from contextlib import suppress
from pathlib import Path

from harness.text import excerpt

LOG = ".skipped.jsonl"
_COLOUR = re.compile(r"\x1b\[[\d;]*m")
# Best first: pytest's own mark, an exception, and then what the package managers and shells print.
_ERROR_LINES = (
    r"^E  +(.+)",
    r"^[\s#|]*((?:\w+\.)*\w*(?:Error|Exception)\b(?: \[\w+\])?: .+)",
    r"(?s)((?:\u00d7|ERR_PNPM|npm (?:error|ERR!)|\berror\b:? |Cannot find ).+)",
)


class Skip(Exception):
    def __init__(self, reason: str, detail: str = "", *, output: str = "", is_final: bool = False) -> None:
        self.reason = reason
        self.output = _COLOUR.sub("", output).strip()
        """What the test runner or the package manager printed."""
        self.detail = " ".join(filter(None, [detail, _error_in(self.output)]))
        self.is_final = is_final
        """Whether another try would end the same way, and so is not made."""


def _error_in(output: str) -> str:
    found = (match[1] for pattern in _ERROR_LINES if (match := re.search(pattern, output, re.MULTILINE)))
    return excerpt(next(found, " ".join(output.split("\n")[-3:])))


class SkipLog:
    def __init__(self, out: Path, settings: str) -> None:
        """Only skips that were made under the same `settings` count."""
        self._path, self._settings = out / LOG, settings
        self._skips: dict[str, Skip] = {}
        for line in self._path.read_bytes().splitlines() if self._path.exists() else ():
            with suppress(ValueError, LookupError, TypeError):  # as when a kill cut it short: that one is tried again
                entry = json.loads(line)
                if entry["settings"] == settings and entry["final"]:
                    detail = f"{entry['detail']}; " if entry["detail"] else ""
                    self._skips[entry["commit"]] = Skip(entry["reason"], f"{detail}remembered in {LOG}")

    def recall(self, commit: str) -> Skip | None:
        return self._skips.get(commit)

    def add(self, commit: str, skip: Skip) -> None:
        entry = {"commit": commit, "settings": self._settings, "final": skip.is_final, "reason": skip.reason}
        with self._path.open("a") as file:
            file.write(json.dumps(entry | {"detail": skip.detail, "output": skip.output}) + "\n")
