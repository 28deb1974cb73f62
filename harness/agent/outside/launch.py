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

_TEMPLATES = jinja2.Environment(undefined=jinja2.StrictUndefined, keep_trailing_newline=True)
_TEMPLATES.filters |= {"quote": shlex.quote, "json": lambda value: json.dumps(value, ensure_ascii=False)}


@dataclass(frozen=True)
class Launch:
    command: str
    env: dict[str, str]
    files: dict[str, str]


def can_resume(config: EndpointConfig) -> bool:
    agent = config.preset or config.agent
    return not isinstance(agent, str) and agent.resume_command is not None


def plan_launch(config: EndpointConfig, program: str, base_url: str, home: str, *, resume: bool) -> Launch:
    values = {
        "program": program,
        "api": config.api,
        "base_url": base_url,
        "api_key": API_KEY,
        "model": config.model,
        "effort": config.reasoning_effort or "",
        "tier": _tier_on_the_wire(config),
        "max_output_tokens": str(config.max_output_tokens or ""),
        "home": home,
        "instruction_file": f"{home}/{INSTRUCTION_FILE}",
    }
    agent = config.preset or config.agent
    assert not isinstance(agent, str)
    command = (resume and agent.resume_command) or agent.command
    fill = _fill if isinstance(agent, AgentCommand) else render
    return Launch(
        _fill(command, values, shlex.quote) if isinstance(agent, AgentCommand) else render(command, values),
        {name: fill(text, values) for name, text in agent.env.items()},
        {name: fill(text, values) for name, text in agent.files.items()},
    )


def render(template: str, values: Mapping[str, str]) -> str:
    return _TEMPLATES.from_string(template).render(values)


def _fill(text: str, values: Mapping[str, str], escape: Callable[[str], str] = str) -> str:
    """Other braces are left alone, so that a command or a file may hold JSON."""
    return re.sub(rf"(?<!\$)\{{({'|'.join(values)})\}}", lambda match: escape(values[match[1]]), text)


def _tier_on_the_wire(config: EndpointConfig) -> str:
    if config.api == "anthropic":
        return "fast" if config.tier == "fast" else ""
    return config.service_tier or ""
