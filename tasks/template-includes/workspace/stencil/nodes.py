from dataclasses import dataclass

from .errors import RenderError, TemplateError
from .expressions import evaluate
from .markup import Safe, escape


def render_all(nodes, context):
    output = []
    for node in nodes:
        try:
            output.append(node.render(context))
        except TemplateError as error:
            if error.line is None:
                error.line = node.line
            raise
    return "".join(output)


@dataclass
class Text:
    line: int
    text: str

    def render(self, context):
        return self.text


@dataclass
class Output:
    line: int
    value: tuple

    def render(self, context):
        value = evaluate(self.value, context)
        return escape(value) if context.autoescape else str(value)


@dataclass
class If:
    line: int
    value: tuple
    body: list
    otherwise: list

    def render(self, context):
        return render_all(self.body if evaluate(self.value, context) else self.otherwise, context)


@dataclass
class For:
    line: int
    target: str
    value: tuple
    body: list

    def render(self, context):
        value = evaluate(self.value, context)
        try:
            items = list(value)
        except TypeError:
            raise RenderError(f"cannot loop over {type(value).__name__}") from None
        output = []
        for index, item in enumerate(items, 1):
            loop = {"index": index, "first": index == 1, "last": index == len(items)}
            with context.scope({self.target: item, "loop": loop}):
                output.append(render_all(self.body, context))
        return "".join(output)


@dataclass
class Set:
    line: int
    target: str
    value: tuple

    def render(self, context):
        context.assign(self.target, evaluate(self.value, context))
        return ""


@dataclass
class Capture:
    line: int
    target: str
    body: list

    def render(self, context):
        text = render_all(self.body, context)
        context.assign(self.target, Safe(text) if context.autoescape else text)
        return ""
