import re

from .errors import ReleaseError

LEVELS = {"patch": 1, "minor": 2, "major": 3}


def parse(text):
    if not re.fullmatch(r"\d+\.\d+\.\d+", text):
        raise ReleaseError(f"bad version {text!r}")
    return tuple(map(int, text.split(".")))


def bump(text, level):
    major, minor, patch = parse(text)
    parts = {1: (major, minor, patch + 1), 2: (major, minor + 1, 0), 3: (major + 1, 0, 0)}[level]
    return ".".join(map(str, parts))


def admits(wanted, version):
    operator, lowest, version = wanted[:1], parse(wanted[1:]), parse(version)
    fixed = {"=": 3, "~": 2, "^": 1 if lowest[0] else 2 if lowest[1] else 3}.get(operator)
    if fixed is None:
        raise ReleaseError(f"bad range {wanted!r}")
    return version >= lowest and version[:fixed] == lowest[:fixed]
