from urllib.parse import unquote


def split(path):
    """Decoded segments. An encoded slash stays inside its segment."""
    if not path.startswith("/"):
        raise ValueError(f"not an absolute path: {path!r}")
    return [unquote(segment) for segment in path[1:].split("/")]


def toggle_slash(path):
    if path == "/":
        return None
    return path[:-1] if path.endswith("/") else path + "/"
