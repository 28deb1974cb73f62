from .definition import Call, Step, Workflow
from .engine import Engine
from .errors import InvalidState, ResourceBusy, UnknownRun

__all__ = ["Call", "Engine", "InvalidState", "ResourceBusy", "Step", "UnknownRun", "Workflow"]
