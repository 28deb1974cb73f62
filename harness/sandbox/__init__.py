"""Running code that a model wrote."""

from harness.sandbox.choose import open_sandbox
from harness.sandbox.process import Completed, Sandbox, cores
from harness.sandbox.view import interpreter_links
from harness.sandbox.workspace import Workspace

__all__ = ["Completed", "Sandbox", "Workspace", "cores", "interpreter_links", "open_sandbox"]
