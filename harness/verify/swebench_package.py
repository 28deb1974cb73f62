"""Reading the optional `swebench` package: its log parsers, and how it sets up each repository.

Importing it would load Docker's, Modal's and Hugging Face's clients, and any .env file into this process. So only the
modules that are needed are run, and none of its dependencies has to be installed.
"""

import builtins
import sys
from functools import cache
from importlib import metadata
from pathlib import Path
from types import ModuleType
from typing import Any
from unittest.mock import Mock

from harness.errors import UsageError

VERSION = "4.1.0"
"""The last that holds the set-ups."""


def swebench_module(name: str) -> ModuleType:
    """A module of `swebench.harness`. What it imports from outside `constants` and the standard library is a Mock."""
    return _run_module(_package_folder(), f"swebench.harness.{name}")


def _package_folder() -> Path:
    package = next(iter(metadata.distributions(name="swebench")), None)
    if not package or package.version != VERSION:
        found = f"{package.version} is installed" if package else "it is not installed"
        raise UsageError(
            f"SWE-bench's tasks need the swebench package at {VERSION}, and {found}. Install breakeven with its "
            f"extra, breakeven[swebench], or only what is used: `pip install --no-deps swebench=={VERSION}`."
        )
    return Path(str(package.locate_file("")))


@cache
def _run_module(folder: Path, name: str) -> ModuleType:
    def import_lightly(wanted: str, *arguments: Any) -> object:
        if wanted.startswith("swebench.harness.constants"):
            return _run_module(folder, wanted)
        return __import__(wanted, *arguments) if wanted.partition(".")[0] in sys.stdlib_module_names else Mock()

    path = folder.joinpath(*name.split("."))
    path = path / "__init__.py" if path.is_dir() else path.with_suffix(".py")
    module = ModuleType(name)
    vars(module)["__builtins__"] = vars(builtins) | {"__import__": import_lightly}
    exec(compile(path.read_bytes(), path, "exec"), vars(module))
    return module
