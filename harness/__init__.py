"""breakeven: rank LLM configurations by the minutes of your time that coding work takes.

These names are the public API. Everything in a submodule may change in any release.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from harness.analysis import Summary
    from harness.api import Run, load, rank, run
    from harness.errors import BreakevenError, UsageError
    from harness.records import Episode

__all__ = ["BreakevenError", "Episode", "Run", "Summary", "UsageError", "load", "rank", "run"]
_MODULES = {
    "BreakevenError": "errors",
    "UsageError": "errors",
    "Episode": "records",
    "Summary": "analysis",
}


def __getattr__(name: str) -> Any:
    # On demand, so that `breakeven --help` and the mock's process import nothing heavy.
    if name not in __all__:
        raise AttributeError(f"module 'harness' has no attribute {name!r}")
    return getattr(import_module(f"harness.{_MODULES.get(name, 'api')}"), name)
