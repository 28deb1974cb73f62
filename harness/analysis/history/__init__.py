"""Many runs as trends, and the nights on which something changed."""

from harness.analysis.history.digest import Digest, Night
from harness.analysis.history.trends import History, history_of

__all__ = ["Digest", "History", "Night", "history_of"]
