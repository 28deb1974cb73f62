from .context import Context
from .errors import TemplateError
from .filters import BUILTIN
from .loaders import canonical
from .markup import escapes
from .nodes import render_all
from .parser import Parser


class Template:
    def __init__(self, env, name, source):
        self.env = env
        self.name = name
        self.source = source
        try:
            self.body = Parser(source).parse()
        except TemplateError as error:
            error.name = name
            raise

    def render(self, data=None):
        return "".join(text for text, _ in render_all(self.body, self.context(data or {})))

    def context(self, data, parents=(), trail=(), caller=None):
        return Context(self.env, data, escapes(self.name), (*parents, self.name), trail, caller)


class Environment:
    def __init__(self, loader, globals=None, filters=None):
        self.loader = loader
        self.globals = dict(globals or {})
        self.filters = {**BUILTIN, **(filters or {})}
        self._compiled = {}

    def get_template(self, name):
        name = canonical(name)
        source = self.loader.source(name)
        template = self._compiled.get(name)
        if template is None or template.source != source:
            template = self._compiled[name] = Template(self, name, source)
        return template

    def render(self, name, data=None):
        return self.get_template(name).render(data)
