from .nodes import FIELDS, And, Equals, Like, Not, Or
from .patterns import fits


def values(document, field):
    """The folded values of one field, or of all fields if `field` is None."""
    found = []
    for name in [field] if field else FIELDS:
        value = document.get(name, [])
        found += [value] if isinstance(value, str) else value
    return [value.casefold() for value in found]


def matches(node, document):
    if isinstance(node, Not):
        return not matches(node.operand, document)
    if isinstance(node, And):
        return all(matches(operand, document) for operand in node.operands)
    if isinstance(node, Or):
        return any(matches(operand, document) for operand in node.operands)
    if isinstance(node, Like):
        return any(fits(node.items, value) for value in values(document, node.field))
    wanted = node.value.casefold()
    if isinstance(node, Equals):
        return wanted in values(document, node.field)
    return any(wanted in value for value in values(document, node.field))
