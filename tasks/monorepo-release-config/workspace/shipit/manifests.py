"""Edits manifests as text, since tomllib cannot write and people want to keep their comments."""

import re

from .repo import MANIFEST


def set_value(text, key, value):
    return re.sub(rf"""({re.escape(key)}\s*=\s*["'])[^"']*""", rf"\g<1>{value}", text, count=1)


def updated(package, versions):
    """The text of the package's manifest after the release."""
    text = (package.folder / MANIFEST).read_bytes().decode()
    if package.name in versions:
        text = set_value(text, "version", versions[package.name])
        for name, wanted in {**package.dependencies, **package.dev_dependencies}.items():
            if name in versions:
                text = set_value(text, name, wanted[0] + versions[name])
    return text
