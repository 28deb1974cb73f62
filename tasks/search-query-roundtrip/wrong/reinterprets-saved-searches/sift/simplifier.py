"""Removes double negation, needless nesting and repeated operands."""

from .nodes import And, Equals, Like, Not, Or
from .patterns import Wild, fold, normalise


def _key(node):
    if isinstance(node, Like):
        return Like, node.field, fold(node.items)
    if isinstance(node, Not):
        return Not, _key(node.operand)
    if isinstance(node, (And, Or)):
        return type(node), tuple(_key(operand) for operand in node.operands)
    return type(node), node.field, node.value.casefold()


def simplify(node):
    if isinstance(node, Like):
        if any(isinstance(item, Wild) for item in node.items):
            return Like(node.field, normalise(node.items))
        return Equals(node.field, "".join(node.items))
    if isinstance(node, Not):
        operand = simplify(node.operand)
        return operand.operand if isinstance(operand, Not) else Not(operand)
    if isinstance(node, (And, Or)):
        unique = {}
        for operand in map(simplify, node.operands):
            for item in operand.operands if type(operand) is type(node) else [operand]:
                unique.setdefault(_key(item), item)
        operands = tuple(unique.values())
        return type(node)(operands) if len(operands) > 1 else operands[0]
    return node
