from contextlib import contextmanager

from .errors import RenderError


class Context:
    """The state of one render."""

    def __init__(self, env, data, autoescape, active, trail, caller):
        self.trail = trail  # (name, line) of the tags that led here, innermost first
        self.caller = caller  # (body, context) of the wrap tag, in a layout
        self.active = active  # names of the templates being rendered, outermost first
        self.env = env
        self.autoescape = autoescape
        self.scopes = [{**env.globals, **data}]

    def visible(self):
        return {name: value for scope in self.scopes for name, value in scope.items()}

    def get(self, name):
        for scope in reversed(self.scopes):
            if name in scope:
                return scope[name]
        raise RenderError(f"{name!r} is undefined")

    def assign(self, name, value):
        owner = next((scope for scope in reversed(self.scopes) if name in scope), self.scopes[-1])
        owner[name] = value

    @contextmanager
    def scope(self, variables):
        self.scopes.append(dict(variables))
        try:
            yield
        finally:
            self.scopes.pop()
