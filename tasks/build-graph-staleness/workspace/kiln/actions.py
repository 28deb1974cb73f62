"""An action takes a Context and returns the text of the output."""

from .templates import render


def page(context):
    if not context.target.inputs:
        context.fail("a page needs an input")
    return render(context, context.target.inputs[0])


def concat(context):
    separator = context.target.options.get("separator", "")
    return separator.join(context.read(path) for path in context.target.inputs)


def outline(context):
    lines = []
    for path in context.target.inputs:
        for line in context.read(path).splitlines():
            marks, _, title = line.partition(" ")
            if marks and set(marks) == {"#"}:
                lines.append("  " * (len(marks) - 1) + f"- {title}\n")
    return "".join(lines)


ACTIONS = {"page": page, "concat": concat, "outline": outline}
