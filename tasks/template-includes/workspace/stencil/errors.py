class TemplateError(Exception):
    def __init__(self, message, name=None, line=None):
        super().__init__(message)
        self.message = message
        self.name = name
        self.line = line

    def __str__(self):
        if self.name is None:
            return self.message
        return f"{self.name}:{self.line}: {self.message}"


class TemplateSyntaxError(TemplateError):
    pass


class TemplateNotFound(TemplateError):
    pass


class RenderError(TemplateError):
    pass
