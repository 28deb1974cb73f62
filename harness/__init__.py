"""breakeven: rank LLM configurations by the minutes of your time that coding work takes."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from harness.api import load, rank, run
    from harness.errors import UsageError

__all__ = ["UsageError", "load", "rank", "run"]


def __getattr__(name: str) -> Any:
    # On demand, so that `breakeven --help` and the mock's process import nothing heavy.
    if name not in __all__:
        raise AttributeError(f"module 'harness' has no attribute {name!r}")
    from harness import api, errors

    return getattr(errors if name == "UsageError" else api, name)
