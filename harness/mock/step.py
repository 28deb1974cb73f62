"""One turn of the simulated model, and the ways in which it can garble a call."""

import json
from dataclasses import dataclass
from typing import Literal

from harness.records import Fault

Call = tuple[str, str]
"""A name, and arguments as they go on the wire."""


@dataclass(frozen=True)
class Step:
    text: str = ""
    calls: tuple[Call, ...] = ()
    ending: Literal["normal", "length", "rejected"] = "normal"
    fault: Fault | None = None
    """The mistake that it is meant to be."""


def garbled(fault: Fault, call: Call) -> Step | None:
    """None for a fault that is a well-formed call."""
    name, arguments = call
    half = arguments[: min(len(arguments) // 2, 400)]
    match fault:
        case Fault.UNKNOWN_TOOL:
            return Step(calls=((f"{name}_tool", arguments),))
        case Fault.BAD_JSON:
            return Step(calls=((name, arguments[:-1] + ",}"),))
        case Fault.SCHEMA:
            return Step(calls=((name, json.dumps(arguments)),))
        case Fault.LEAKED:
            return Step(f'<tool_call>\n{{"name": "{name}", "arguments": {arguments}}}\n</tool_call>')
        case Fault.REJECTED:
            return Step(calls=((name, half),), ending="rejected")
        case Fault.TRUNCATED:
            return Step(calls=((name, half),), ending="length")
    return None
