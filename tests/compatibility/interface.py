"""Every public name, one a line. A release adds its new names: python -m tests.compatibility.interface"""

from pathlib import Path

import click

import harness
from harness.analysis import Summary
from harness.analysis.gate import GateResult
from harness.analysis.history import History
from harness.analysis.speed import SpeedSummary
from harness.cli import cli
from harness.config import Config, Scenario
from harness.errors import Exit
from harness.records import Episode, RunInfo, Transcript
from harness.suite.task import TaskSettings
from harness.usage.summary import UsageSummary

RELEASED = Path(__file__).with_name("interface.txt")
FILES = {
    "breakeven.toml": Config,
    "task.toml": TaskSettings,
    "whatif.toml": Scenario,
    "run.json": RunInfo,
    "episodes.jsonl": Episode,
    "transcript": Transcript,
    "summary.json": Summary,
    "gate.json": GateResult,
    "history.json": History,
    "speed.json": SpeedSummary,
    "usage.json": UsageSummary,
}


def command_names(command=cli, path="breakeven"):
    yield path
    for option in command.params:
        if isinstance(option, click.Option):
            yield from (f"{path} {flag}" for flag in option.opts)
    for name, child in getattr(command, "commands", {}).items():
        yield from command_names(child, f"{path} {name}")


def field_names(node, definitions, path):
    if "$ref" in node:
        node = definitions[node["$ref"].rpartition("/")[2]]
    yield from (f"{path} = {value}" for value in node.get("enum", ()))
    for key, child in node.get("properties", {}).items():
        yield f"{path} {key}"
        yield from field_names(child, definitions, f"{path} {key}")
    for child in (*node.get("anyOf", ()), node.get("items"), node.get("additionalProperties")):
        if isinstance(child, dict):
            yield from field_names(child, definitions, path)


def public_names():
    names = {*command_names(), *(f"harness.{name}" for name in harness.__all__)}
    names |= {f"exit {code.name} = {code.value}" for code in Exit}
    names |= {f"harness.Run.{name}" for name in ("episodes", "transcript", "to_frame") if hasattr(harness.Run, name)}
    for file, model in FILES.items():
        schema = model.model_json_schema()
        names.update(field_names(schema, schema.get("$defs", {}), file))
    return names


if __name__ == "__main__":
    RELEASED.write_text("\n".join(sorted({*RELEASED.read_text().splitlines(), *public_names()})) + "\n")
