from dataclasses import dataclass

from .errors import IncludeCycle, RenderError, TemplateError, TemplateNotFound, TemplateSyntaxError
from .expressions import evaluate
from .markup import Safe, escape


def render_all(nodes, context):
    """A list of (text, the context whose output it is). A node returns such a list, or plain text."""
    output = []
    for node in nodes:
        try:
            result = node.render(context)
            output += [(result, context)] if isinstance(result, str) else result
        except TemplateError as error:
            if error.line is None:
                error.name, error.line, error.included_from = context.active[-1], node.line, list(context.trail)
            raise
    return output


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
                output += render_all(self.body, context)
        return output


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
    body: list = ()
    wraps: bool = False

    def render(self, context):
        here = context.active[-1]
        trail = ((here, self.line), *context.trail)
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
            error.included_from = list(trail)
            raise
        if template.name in context.active:
            cycle = context.active[context.active.index(template.name) :]
            raise IncludeCycle("include cycle: " + " -> ".join((*cycle, template.name)))

        data = {} if self.only else context.visible()
        data.update({target: evaluate(value, context) for target, value in self.bindings})
        inner = template.context(data, context.active, trail, (self.body, context) if self.wraps else None)
        convert = escape if context.autoescape and not inner.autoescape else str
        pieces = render_all(template.body, inner)
        return [(convert(str(text)), context) if owner is inner else (text, owner) for text, owner in pieces]


@dataclass
class Content:
    line: int
    bindings: list

    def render(self, context):
        if context.caller is None:
            raise RenderError("content outside a layout")
        body, outer = context.caller
        with outer.scope({target: evaluate(value, context) for target, value in self.bindings}):
            return render_all(body, outer)


@dataclass
class Capture:
    line: int
    target: str
    body: list

    def render(self, context):
        text = "".join(text for text, _ in render_all(self.body, context))
        context.assign(self.target, Safe(text) if context.autoescape else text)
        return ""
