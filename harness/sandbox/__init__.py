"""Running code that a model wrote."""

from harness.sandbox.background import BackgroundCommand
from harness.sandbox.base import KILLED, Completed, Sandbox, cores
from harness.sandbox.bridge import Bridge
from harness.sandbox.layers import Layers, OutsideError
from harness.sandbox.parallel import on_every_core
from harness.sandbox.select import open_sandbox
from harness.sandbox.visibility import interpreter_links
from harness.sandbox.workspace import Runtime, Workspace

__all__ = [
    "KILLED",
    "BackgroundCommand",
    "Bridge",
    "Completed",
    "Layers",
    "OutsideError",
    "Runtime",
    "Sandbox",
    "Workspace",
    "cores",
    "interpreter_links",
    "on_every_core",
    "open_sandbox",
]
