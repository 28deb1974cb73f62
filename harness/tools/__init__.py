"""The model's tools: validating calls and carrying them out."""

from harness.tools.result import Mistake, Result
from harness.tools.text_calls import leaked_calls
from harness.tools.toolbox import Toolbox
from harness.tools.validator import Tool, load_tools, tool_names, validate

__all__ = ["Mistake", "Result", "Tool", "Toolbox", "leaked_calls", "load_tools", "tool_names", "validate"]
