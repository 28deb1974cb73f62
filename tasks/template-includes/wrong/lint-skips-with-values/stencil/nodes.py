from dataclasses import dataclass

from .errors import IncludeCycle, RenderError, TemplateError, TemplateNotFound, TemplateSyntaxError
from .expressions import evaluate
from .markup import Safe, escape, escapes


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
class Include:
    line: int
    value: tuple
    optional: bool
    bindings: list
    only: bool

    def render(self, context):
        here = context.active[-1]
        name = evaluate(self.value, context)
        if not isinstance(name, str):
            raise RenderError(f"cannot include {type(name).__name__}")
        if name.startswith(("./", "../")):
            name = f"{here.rpartition('/')[0]}/{name}"
        try:
            template = context.env.get_template(name)
        except TemplateNotFound:
            if self.optional:
                return ""
            raise
        except TemplateSyntaxError as error:
            error.included_from.append((here, self.line))
            raise
        if template.name in context.active:
            cycle = context.active[context.active.index(template.name) :]
            raise IncludeCycle("include cycle: " + " -> ".join((*cycle, template.name)))

        data = {} if self.only else context.visible()
        data.update({target: evaluate(value, context) for target, value in self.bindings})
        try:
            text = template.render(data, context.active)
        except TemplateError as error:
            error.included_from.append((here, self.line))
            raise
        return escape(text) if context.autoescape and not escapes(template.name) else text


@dataclass
class Capture:
    line: int
    target: str
    body: list

    def render(self, context):
        text = render_all(self.body, context)
        context.assign(self.target, Safe(text) if context.autoescape else text)
        return ""
