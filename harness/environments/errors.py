"""A build that failed, and whether trying it again could help."""

import re
import time
from collections.abc import Callable

from harness.errors import UsageError
from harness.text import clip

RETRY_PAUSES = (1, 4)
"""The seconds before each further try."""
_NETWORK_TROUBLE = re.compile(
    r"failed to (fetch|download|connect)|request failed after|error sending request|connection (reset|refused|closed"
    r"|aborted|broken|timed out)|(operation|read|request) timed out|could not resolve|temporary failure|download error"
    r"|network is unreachable|socket hang up|early eof|unexpected disconnect|max retries exceeded|incompleteread"
    r"|\b(ECONNRESET|ECONNREFUSED|ETIMEDOUT|EAI_AGAIN|E50[0234]|E429)\b|ERR_PNPM_(META_)?FETCH_(FAIL|5|429)"
    r"|(http|status|error)\D{0,20}\b(429|50[0234])\b|bad gateway|service unavailable|gateway time-?out",
    re.IGNORECASE,
)
_MACHINE_TROUBLE = r"was stopped after|No space left|ENOSPC|ENOTFOUND|exit code (137|-9)|\b(E?40[13]|offline)\b"


class BuildError(UsageError):
    def __init__(self, cause: str, output: str = "") -> None:
        self.cause = cause
        self.output = re.sub(r"(?<=://)[^/\s@]+@", "[redacted]@", output.strip())  # an index's URL may hold a token
        super().__init__(*([f"{cause} It printed:", *clip(self.output, 3000).split("\n")] if self.output else [cause]))

    @property
    def is_transient(self) -> bool:
        """Whether the trouble may be this machine's or its network's, and so be gone another time."""
        return bool(_NETWORK_TROUBLE.search(self.output) or re.search(_MACHINE_TROUBLE, self.cause + self.output))


def retry_downloads(step: Callable[[], object]) -> None:
    """Runs the step again if it raises a BuildError whose output tells of network trouble."""
    for pause in RETRY_PAUSES:
        try:
            step()
            return
        except BuildError as error:
            if not _NETWORK_TROUBLE.search(error.output):
                raise
        time.sleep(pause)
    step()
