from .render import render
from .step import Step

__all__ = ["Step", "render"]
