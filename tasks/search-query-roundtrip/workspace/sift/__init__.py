from .errors import QueryError
from .evaluate import matches
from .index import Index
from .parser import parse
from .printer import to_text
from .rewrite import fields_used, rename_field
from .saved import SavedSearches
from .simplifier import simplify

__all__ = ["Index", "QueryError", "SavedSearches", "fields_used", "matches", "parse", "rename_field", "simplify", "to_text"]
