import json

from .errors import BadRequest


def export_lines(collection):
    return [json.dumps(document, sort_keys=True) for document in collection.find()]


def import_lines(collection, lines):
    """Insert a document for each line that is not blank, under new ids. Returns how many."""
    return len(collection.insert_many(_parse(number, line) for number, line in enumerate(lines, 1) if line.strip()))


def _parse(number, line):
    try:
        document = json.loads(line)
    except ValueError:
        raise BadRequest(f"line {number} is not JSON") from None
    if isinstance(document, dict):
        document.pop("_id", None)
    return document
