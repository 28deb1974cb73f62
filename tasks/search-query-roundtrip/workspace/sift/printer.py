from .lexer import KEYWORDS, WORD
from .nodes import And, Contains, Equals, Not, Or

STRENGTH = {Or: 1, And: 2}


def escape(value):
    return value.replace("\\", "\\\\").replace('"', '\\"').replace("\n", "\\n")


def quote(value):
    if WORD.fullmatch(value) and value not in KEYWORDS:
        return value
    return '"' + escape(value) + '"'


def _operand(node, strength):
    text = to_text(node)
    return f"({text})" if STRENGTH.get(type(node), 3) <= strength else text


def to_text(node):
    if isinstance(node, Contains):
        return f"{node.field}:{quote(node.value)}" if node.field else quote(node.value)
    if isinstance(node, Equals):
        return f"{node.field}={quote(node.value)}"
    if isinstance(node, Not):
        return "NOT " + _operand(node.operand, 2)
    separator = " AND " if isinstance(node, And) else " OR "
    return separator.join(_operand(operand, STRENGTH[type(node)]) for operand in node.operands)
