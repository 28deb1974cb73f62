"""Where the built-in tasks and tool definitions are, in a checkout or an installed wheel."""

from functools import cache
from pathlib import Path
from typing import Literal


def bundled(name: Literal["tasks", "tools"]) -> Path:
    package = Path(__file__).resolve().parent
    installed = package / "_bundled" / name
    return installed if installed.is_dir() else package.parent / name


def tool_name(written: str) -> str:
    """A model may invent any number of names, so all that are no tool's become `other`."""
    return written if written in _tool_names() else "other"


@cache
def _tool_names() -> frozenset[str]:
    return frozenset(path.stem for path in bundled("tools").glob("*.json"))
