from .environment import Environment
from .errors import RenderError, TemplateError, TemplateNotFound, TemplateSyntaxError
from .linting import lint
from .loaders import DictLoader

__all__ = [
    "DictLoader",
    "Environment",
    "RenderError",
    "TemplateError",
    "TemplateNotFound",
    "TemplateSyntaxError",
    "lint",
]
