class TemplateError(Exception):
    def __init__(self, message, name=None, line=None):
        super().__init__(message)
        self.message = message
        self.name = name
        self.line = line
        self.included_from = []

    def __str__(self):
        if self.name is None:
            return self.message
        trail = "".join(f"\n  included from {name}:{line}" for name, line in self.included_from)
        return f"{self.name}:{self.line}: {self.message}{trail}"


class TemplateSyntaxError(TemplateError):
    pass


class TemplateNotFound(TemplateError):
    pass


class RenderError(TemplateError):
    pass


class IncludeCycle(RenderError):
    pass
