"""Running code that a model wrote."""

from harness.sandbox.choose import open_sandbox
from harness.sandbox.process import Completed, Sandbox
from harness.sandbox.workspace import Workspace

__all__ = ["Completed", "Sandbox", "Workspace", "open_sandbox"]
