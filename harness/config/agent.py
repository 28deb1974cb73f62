"""`agent`: the program that works on the tasks, where that is not breakeven's own loop."""

import shlex
import tomllib
from functools import cache
from pathlib import Path, PurePosixPath
from typing import Literal, Self

from pydantic import Field, model_validator

from harness.config.parsing import Settings

AgentName = Literal["builtin", "claude-code", "codex", "opencode", "pi", "mini-swe-agent"]


class AgentCommand(Settings):
    """A program of the user's. Each text may hold placeholders, such as {base_url}."""

    command: str = Field(min_length=1)
    resume_command: str | None = None
    """Carries on the last conversation, for a follow-up."""
    env: dict[str, str] = Field(default_factory=dict)
    files: dict[str, str] = Field(default_factory=dict)
    """The text of files to write in its home folder, by name."""

    @model_validator(mode="after")
    def _check(self) -> Self:
        for command in filter(None, (self.command, self.resume_command)):
            if "\0" in command or not shlex.split(command):  # which raises on an open quote
                raise ValueError("a command should be a program and its arguments.")
        for name, value in self.env.items():
            if not name.isidentifier() or "\0" in value:
                raise ValueError(f"`{name}` cannot be an environment variable. Use letters, digits and _ in its name.")
        for path in map(PurePosixPath, self.files):
            if path.is_absolute() or ".." in path.parts or not path.parts or "\0" in str(path):
                raise ValueError(f"`{path}` in `files` should be a path inside the agent's home folder.")
        return self


class Preset(Settings):
    """A known agent. `command`, `resume_command`, `env` and `files` are Jinja templates.

    They have the same placeholders, and also `instruction`, `output_tokens` as a number, and `vendor` where the
    endpoint is its API's maker. A variable that comes out empty is left unset.
    """

    program: str
    install: str
    tested_version: str
    apis: list[str]
    command: str
    resume_command: str | None = None
    version_command: str = "{{ program }} --version"
    env: dict[str, str] = Field(default_factory=dict)
    files: dict[str, str] = Field(default_factory=dict)
    cannot_send: list[Literal["tier", "max_output_tokens"]] = Field(default_factory=list)
    """Settings that the proxy adds to a request which lacks them."""
    edit_tools: list[str] = Field(default_factory=list)
    """The tools whose results `edit_miss` and `bad_path` are looked for in."""
    edit_miss: str | None = None
    bad_path: str | None = None
    gave_up: str | None = None
    """Found in the end of its output where it exits with 0 and yet tells the user that it did not finish."""


@cache
def load_preset(name: str) -> Preset:
    return Preset(**tomllib.loads((Path(__file__).with_name("presets") / f"{name}.toml").read_text(encoding="utf-8")))
