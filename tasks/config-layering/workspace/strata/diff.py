from .config import redact
from .paths import flatten


def compare(loader, first, second):
    """{key: (value in first, value in second)} where they differ; None where a key is not set."""
    left = flatten(loader.load(first).as_dict())
    right = flatten(loader.load(second).as_dict())
    return {
        key: (redact(left.get(key)), redact(right.get(key)))
        for key in sorted(left.keys() | right.keys())
        if left.get(key) != right.get(key)
    }
