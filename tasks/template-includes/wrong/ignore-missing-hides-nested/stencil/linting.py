"""Checks that the admin screen runs before it publishes a template."""


def _walk(nodes):
    for node in nodes:
        yield node
        yield from _walk(getattr(node, "body", ()))
        yield from _walk(getattr(node, "otherwise", ()))


def _filters(expression):
    operator, value, *operands = expression
    if operator == "filter":
        yield value
    for operand in operands:
        yield from _filters(operand)


def lint(env, name):
    """A sorted list of (line, message)."""
    problems = []
    for node in _walk(env.get_template(name).body):
        values = [node.value] if hasattr(node, "value") else []
        values += [value for _, value in getattr(node, "bindings", ())]
        for value in values:
            problems += [(node.line, f"unknown filter {f!r}") for f in _filters(value) if f not in env.filters]
    return sorted(problems)
