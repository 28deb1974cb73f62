from dataclasses import replace

from .nodes import FIELDS, And, Contains, Equals, Not, Or

TESTS = (Contains, Equals)


def rename_field(node, old, new):
    if isinstance(node, Not):
        return Not(rename_field(node.operand, old, new))
    if isinstance(node, (And, Or)):
        return type(node)(tuple(rename_field(operand, old, new) for operand in node.operands))
    if isinstance(node, TESTS) and node.field == old:
        return replace(node, field=new)
    return node


def fields_used(node):
    if isinstance(node, TESTS):
        return {node.field} if node.field else set(FIELDS)
    children = [node.operand] if isinstance(node, Not) else getattr(node, "operands", ())
    return set().union(*map(fields_used, children))
