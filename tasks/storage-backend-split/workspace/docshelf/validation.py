import json
import re

from .errors import BadRequest

_NAME = re.compile(r"[a-z][a-z0-9_]*")


def require_name(name):
    if not _NAME.fullmatch(name):
        raise BadRequest(f"not a valid collection name: {name!r}")


def clean_document(document):
    """A private copy of the document, as JSON would give it back."""
    if not isinstance(document, dict):
        raise BadRequest("a document must be a dict")
    try:
        return json.loads(json.dumps(document, allow_nan=False))
    except (TypeError, ValueError) as error:
        raise BadRequest(f"not JSON: {error}") from None
