"""Writes the JSON Schemas beside this file, from the models: uv run python schemas/generate.py"""

import json
from pathlib import Path
from typing import Any

from pydantic import BaseModel

from harness.analysis import Summary
from harness.config import PROFILES, Config
from harness.records import Episode
from harness.suite import TaskSettings
from harness.usage.summary import UsageSummary

DIALECT = "https://json-schema.org/draft/2020-12/schema"


def _as_people_write_it(model: type[BaseModel]) -> dict[str, Any]:
    """With the short forms that the reader takes: one item for a list, and a name for a mock's profile."""
    schema = model.model_json_schema()
    for table in (schema, *schema["$defs"].values()):
        for key, field in table.get("properties", {}).items():
            if field.get("type") == "array":
                table["properties"][key] = {"anyOf": [field, field["items"]]}
            elif key == "mock":
                field["anyOf"].insert(0, {"enum": list(PROFILES)})
    return schema


def _with_defaults_and_matrix(schema: dict[str, Any]) -> dict[str, Any]:
    """The reader works these out before the models see the file."""
    keys = schema["$defs"]["EndpointConfig"]["properties"]
    same = {key: {"$ref": f"#/$defs/EndpointConfig/properties/{key}"} for key in keys}
    axes = {
        key: {
            "anyOf": [
                {"type": "array", "items": value, "minItems": 1},
                {"type": "object", "additionalProperties": value, "minProperties": 1},
            ]
        }
        for key, value in same.items()
    }
    closed = {"type": "object", "additionalProperties": False}
    keys["matrix"] = {**closed, "properties": axes, "minProperties": 1}
    schema["properties"]["defaults"] = {**closed, "properties": {key: same[key] for key in same if key != "route"}}
    return schema


def schemas() -> dict[str, str]:
    """By file name."""
    found = {
        "config": _with_defaults_and_matrix(_as_people_write_it(Config)),
        "task": _as_people_write_it(TaskSettings),
        "episode": Episode.model_json_schema(mode="serialization"),
        "summary": Summary.model_json_schema(mode="serialization"),
        "usage": UsageSummary.model_json_schema(mode="serialization"),
    }
    # Later releases add fields to what they write, and a reader's check must not fail on those.
    del found["summary"]["$defs"]["User"]["additionalProperties"]
    return {f"{name}.json": json.dumps({"$schema": DIALECT, **one}, indent=1) + "\n" for name, one in found.items()}


if __name__ == "__main__":
    for name, text in schemas().items():
        Path(__file__).with_name(name).write_text(text, encoding="utf-8")
