"""From a preset or a user's command to what is run: a command line, its variables and the files in its home."""

import json
import re
import shlex
from collections.abc import Callable, Mapping
from dataclasses import dataclass

import jinja2

from harness.config import AgentCommand, EndpointConfig

API_KEY = "sk-dummy-key-the-proxy-holds-the-real-one"
INSTRUCTION_FILE = "instruction.md"

_NOT_IN_YAML_OR_TOML = re.compile("[\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]")


def _json(value: object) -> str:
    """As YAML and TOML read it too."""
    return _NOT_IN_YAML_OR_TOML.sub(lambda match: f"\\u{ord(match[0]):04x}", json.dumps(value, ensure_ascii=False))


def _given(table: Mapping[str, object]) -> dict[str, object]:
    return {key: value for key, value in table.items() if value not in (None, "", {})}


_TEMPLATES = jinja2.Environment(undefined=jinja2.StrictUndefined, keep_trailing_newline=True)
_TEMPLATES.filters |= {"quote": shlex.quote, "json": _json, "given": _given}


@dataclass(frozen=True)
class Launch:
    command: str
    env: dict[str, str]
    files: dict[str, str]


def can_resume(config: EndpointConfig) -> bool:
    agent = config.preset or config.agent
    return not isinstance(agent, str) and agent.resume_command is not None


def plan_launch(
    config: EndpointConfig, program: str, base_url: str, home: str, instruction: str, *, resume: bool
) -> Launch:
    values = {
        "base_url": base_url,
        "api_key": API_KEY,
        "model": config.model,
        "effort": config.reasoning_effort or "",
        "tier": config.tier_on_the_wire or "",
        "max_output_tokens": str(config.max_output_tokens or ""),
        "home": home,
        "instruction_file": f"{home}/{INSTRUCTION_FILE}",
    }
    agent = config.preset or config.agent
    assert not isinstance(agent, str)
    command = (resume and agent.resume_command) or agent.command
    if isinstance(agent, AgentCommand):
        return Launch(
            _fill(command, values, shlex.quote),
            {name: _fill(text, values) for name, text in agent.env.items()},
            {name: _fill(text, values) for name, text in agent.files.items()},
        )
    vendor = config.host_provider if config.is_vendor else ""
    known = {
        **values,
        "program": program,
        "api": config.api,
        "instruction": instruction,
        "output_tokens": config.max_output_tokens,
        "vendor": vendor,
    }
    return Launch(
        render(command, known),
        {name: value for name, text in agent.env.items() if (value := render(text, known))},
        {name: render(text, known) for name, text in agent.files.items()},
    )


def render(template: str, values: Mapping[str, object]) -> str:
    return _TEMPLATES.from_string(template).render(values)


def _fill(text: str, values: Mapping[str, str], escape: Callable[[str], str] = str) -> str:
    """Other braces are left alone, so that a command or a file may hold JSON."""
    return re.sub(rf"(?<!\$)\{{({'|'.join(values)})\}}", lambda match: escape(values[match[1]]), text)
