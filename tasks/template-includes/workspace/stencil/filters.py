from .markup import Safe


def _join(items, separator=", "):
    return separator.join(str(item) for item in items)


def _plural(count, one, many):
    return one if count == 1 else many


BUILTIN = {
    "join": _join,
    "length": len,
    "lower": lambda value: str(value).lower(),
    "plural": _plural,
    "safe": Safe,
    "upper": lambda value: str(value).upper(),
}
