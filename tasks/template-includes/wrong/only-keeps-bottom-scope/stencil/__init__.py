from .environment import Environment
from .errors import IncludeCycle, RenderError, TemplateError, TemplateNotFound, TemplateSyntaxError
from .linting import lint
from .loaders import DictLoader

__all__ = [
    "DictLoader",
    "Environment",
    "IncludeCycle",
    "RenderError",
    "TemplateError",
    "TemplateNotFound",
    "TemplateSyntaxError",
    "lint",
]
