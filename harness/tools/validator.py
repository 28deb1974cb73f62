"""Checking a call against the same file that the model was shown."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Any

from jsonschema import Draft202012Validator, ValidationError

from harness.bundled import bundled
from harness.records import Fault
from harness.text import excerpt, parse_json
from harness.tools.result import Mistake

STANDARD_TOOLS = ("list_files", "read_file", "search", "write_file", "edit_file", "run_command", "finish")
_JSON_TYPES = {bool: "boolean", int: "integer", float: "number", str: "string", list: "array", dict: "object"}


@dataclass(frozen=True)
class Tool:
    name: str
    description: str
    parameters: dict[str, Any]

    @cached_property
    def validator(self) -> Draft202012Validator:
        return Draft202012Validator(self.parameters)


@cache
def load_tools(*optional: str) -> dict[str, Tool]:
    folder = bundled("tools")
    return {name: Tool(**json.loads((folder / f"{name}.json").read_bytes())) for name in (*STANDARD_TOOLS, *optional)}


@cache
def tool_names() -> frozenset[str]:
    """Of every built-in tool, optional ones too."""
    return frozenset(path.stem for path in bundled("tools").glob("*.json"))


def validate(tools: Mapping[str, Tool], name: str, arguments: str, *, null_is_absent: bool = False) -> dict[str, Any]:
    """The parsed arguments, or a Mistake. Strict mode makes a model write null for an option that it leaves out."""
    if name not in tools:
        mistake = Mistake(Fault.UNKNOWN_TOOL, f"there is no tool `{excerpt(name, 80)}`. Use: {', '.join(tools)}.")
        if "<|" in name:
            mistake.result.flags.append("control_tokens_in_name")
        raise mistake
    try:
        parsed = parse_json(arguments)
    except ValueError as error:
        text = f"the arguments are not valid JSON ({error}). You sent: {excerpt(arguments)}"
        raise Mistake(Fault.BAD_JSON, text) from None
    tool = tools[name]
    if null_is_absent and isinstance(parsed, dict):
        optional = tool.parameters["properties"].keys() - set(tool.parameters["required"])
        parsed = {key: value for key, value in parsed.items() if value is not None or key not in optional}
    if problems := list(dict.fromkeys(_explain(error) for error in tool.validator.iter_errors(parsed))):
        raise Mistake(Fault.SCHEMA, f"bad arguments for {name}: {'; '.join(problems)}.")
    assert isinstance(parsed, dict)
    return parsed


def _explain(error: ValidationError) -> str:
    where = f"`{error.path[-1]}`" if error.path else "the arguments"
    given: Any = error.instance
    schema: Any = error.schema
    match error.validator:
        case "type":
            wrapped = " (JSON wrapped in a string: send it without the outer quotes)" if _holds_json(given) else ""
            kind = _JSON_TYPES.get(type(given), "null")
            return f"{where} must be of type {schema['type']}, not {kind}{wrapped}: {excerpt(json.dumps(given), 100)}"
        case "required":
            missing = [
                f"`{key}` ({schema['properties'][key]['type']})" for key in schema["required"] if key not in given
            ]
            return f"missing the required {', '.join(missing)}"
        case "additionalProperties":
            extra = excerpt(", ".join(f"`{key}`" for key in given if key not in schema["properties"]), 100)
            return f"no such parameter: {extra} (the parameters are {', '.join(schema['properties'])})"
        case "enum":
            return f"{where} must be one of {', '.join(schema['enum'])}, not {excerpt(json.dumps(given), 100)}"
    return f"{where}: {excerpt(error.message, 100)}"


def _holds_json(value: object) -> bool:
    try:
        return isinstance(value, str) and parse_json(value) is not None
    except ValueError:
        return False
