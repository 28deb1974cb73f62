"""Where the built-in tasks and tool definitions are, in a checkout or an installed wheel."""

from pathlib import Path
from typing import Literal


def bundled(name: Literal["tasks", "tools"]) -> Path:
    package = Path(__file__).resolve().parent
    installed = package / "_bundled" / name
    return installed if installed.is_dir() else package.parent / name
