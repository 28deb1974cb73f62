"""The model's tools: validating calls and carrying them out."""

from harness.tools.leaks import leaked_calls
from harness.tools.result import Mistake, Result
from harness.tools.toolbox import Toolbox
from harness.tools.validator import Tool, load_tools, validate

__all__ = ["Mistake", "Result", "Tool", "Toolbox", "leaked_calls", "load_tools", "validate"]
