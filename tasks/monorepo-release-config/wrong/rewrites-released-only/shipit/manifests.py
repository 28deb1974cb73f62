"""Edits manifests as text, since tomllib cannot write and people want to keep their comments."""

import re

from .repo import MANIFEST
from .versions import admits


def set_value(text, table, key, value):
    lines, current = text.splitlines(keepends=True), None
    for i, line in enumerate(lines):
        if header := re.match(r"\s*\[+([^\]]*)\]", line):
            current = header[1].strip(" \"'")
        elif current == table:
            lines[i] = re.sub(rf"""^(\s*(["']?){re.escape(key)}\2\s*=\s*["'])[^"']*""", rf"\g<1>{value}", line)
    return "".join(lines)


def updated(package, versions):
    """The text of the package's manifest after the release."""
    text = (package.folder / MANIFEST).read_bytes().decode()
    released = package.name in versions
    if released:
        text = set_value(text, "package", "version", versions[package.name])
    for table, ranges, always in (
        ("dependencies", package.dependencies, released),
        ("dev-dependencies", package.dev_dependencies, False),
    ):
        for name, wanted in ranges.items():
            if name in versions and (not admits(wanted, versions[name]) or always):
                text = set_value(text, table, name, wanted[0] + versions[name])
    return text
