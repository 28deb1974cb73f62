import operator

from .errors import BadRequest


def _ordered(compare):
    def test(value, operand):
        try:
            return compare(value, operand)
        except TypeError:
            return False

    return test


_OPERATORS = {
    "$ne": operator.ne,
    "$in": lambda value, operand: value in operand,
    "$gt": _ordered(operator.gt),
    "$gte": _ordered(operator.ge),
    "$lt": _ordered(operator.lt),
    "$lte": _ordered(operator.le),
}


def lookup(document, field):
    """The value at a dotted path, or None."""
    value = document
    for part in field.split("."):
        if not isinstance(value, dict):
            return None
        value = value.get(part)
    return value


def _satisfies(value, condition):
    if not (isinstance(condition, dict) and any(name.startswith("$") for name in condition)):
        return value == condition
    for name, operand in condition.items():
        if name not in _OPERATORS:
            raise BadRequest(f"unknown operator: {name}")
        if not _OPERATORS[name](value, operand):
            return False
    return True


def matches(document, query):
    return all(_satisfies(lookup(document, field), condition) for field, condition in query.items())
