from .fields import MalformedLine
from .parser import Entry, parse_line
from .report import Summary, render, summarize

__all__ = ["Entry", "MalformedLine", "Summary", "parse_line", "render", "summarize"]
