from pathlib import Path

from .document import Document

ENCODING = "cp1252"


def load(path):
    path = Path(path)
    return Document(path.read_bytes().decode(ENCODING) if path.exists() else "")


def get_option(path, section, key):
    return load(path).get(section, key)


def set_option(path, section, key, value):
    """Set one option, creating the file and the section if need be."""
    document = load(path)
    document.set(section, key, value)
    Path(path).write_bytes(document.render().encode(ENCODING))
