from .clusters import find_duplicates
from .imports import preview_import
from .matcher import Matcher
from .model import Cluster, Contact, Link, Match, Suggestion
from .settings import Settings

__all__ = [
    "Cluster", "Contact", "Link", "Match", "Matcher", "Settings", "Suggestion", "find_duplicates", "preview_import",
]
