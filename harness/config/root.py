"""A whole config file."""

import shlex
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, Field, PrivateAttr, WithJsonSchema, model_validator

from harness.config.address import with_address
from harness.config.endpoint import EndpointConfig
from harness.config.expansion import Expansion
from harness.config.gate import Gate
from harness.config.parsing import Settings, read_table, validate
from harness.config.user import User
from harness.config.variables import ENVIRONMENT, Variables
from harness.errors import UsageError, suggest
from harness.text import excerpt

SANDBOXES = ("auto", "bubblewrap", "landlock", "none")


def _check_sandbox(text: str) -> str:
    if "{workspace}" in text:
        shlex.split(text)  # raises on an open quote
        return text
    if (name := text.strip().lower()) not in SANDBOXES:
        raise ValueError(
            f"`{excerpt(text, 40)}` is no sandbox, and no command with {{workspace}} in it. {suggest(name, SANDBOXES)}"
        )
    return name


SandboxChoice = Annotated[
    str,
    AfterValidator(_check_sandbox),
    WithJsonSchema({"anyOf": [{"enum": list(SANDBOXES)}, {"type": "string", "pattern": r"\{workspace\}"}]}),
]


class Selection(Settings):
    """A task is chosen if it matches one pattern of each list that is not empty."""

    name: list[str] = Field(default_factory=list)
    kind: list[str] = Field(default_factory=list)
    difficulty: list[str] = Field(default_factory=list)
    tag: list[str] = Field(default_factory=list)
    not_tag: list[str] = Field(default_factory=list)


class RunSettings(Settings):
    tasks: list[str] = Field(["builtin"], min_length=1)
    select: Selection = Selection()
    trials: int = Field(3, ge=1, le=10_000)
    until_settled: bool = False
    prior: list[str] = Field(default_factory=list)
    """Earlier runs or result tables of the same tasks, which tell `until_settled` what to draw more often."""
    follow_ups: int = Field(0, ge=0, le=20)
    feedback: Literal["symptom", "nudge"] = "symptom"
    concurrency: int = Field(8, ge=1, le=512)
    baseline: str | None = None
    seed: int = 0
    sandbox: SandboxChoice = "auto"
    sandbox_read: list[str] = Field(default_factory=list)
    budget_usd: float | None = Field(None, gt=0)
    budget_tokens: int | None = Field(None, gt=0)
    max_run_seconds: float | None = Field(None, gt=0)
    max_turns: int = Field(250, ge=1)
    max_episode_seconds: float = Field(1800, gt=0)
    max_command_seconds: float = Field(120, gt=0)
    max_tool_output_chars: int = Field(30_000, ge=100, le=10_000_000)


class Config(Settings):
    run: RunSettings = RunSettings()
    user: User = User()
    gate: Gate = Gate()
    configs: dict[str, EndpointConfig] = Field(default_factory=dict)
    _variables: Variables = PrivateAttr(ENVIRONMENT)

    @classmethod
    def from_table(cls, written: Mapping[str, Any], path: Path) -> Self:
        """From what the file at `path` says, with [defaults] and `matrix` worked out."""
        expansion = Expansion(written, str(path))
        config = validate(cls, expansion.table, str(path), expansion.locate)
        config._variables = Variables(path.absolute().with_name(".env"))
        return config

    @classmethod
    def unknown_key(cls, key: str) -> str:
        for table, model in (
            ("run", RunSettings),
            ("run.select", Selection),
            ("user", User),
            ("gate", Gate),
            ("configs.NAME", EndpointConfig),
        ):
            if key in model.model_fields:
                return f"`{key}` belongs under [{table}]."
        if key == "matrix":
            return "`matrix` belongs under [configs.NAME]."
        return f"unknown key `{key}`. {suggest(key, [*cls.model_fields, 'defaults'])}"

    @model_validator(mode="after")
    def _check_names(self) -> Self:
        if not self.configs:
            raise ValueError(
                "there is nothing to compare. Add a [configs.NAME] table, with `api` and `model` or `mock`."
            )
        if self.run.baseline is not None and self.run.baseline not in self.configs:
            raise ValueError(f"`baseline` names no configuration. {suggest(self.run.baseline, self.configs)}")
        if unknown := [name for name in self.gate.names if name not in self.configs]:
            raise ValueError(f"in `gate`: `{unknown[0]}` names no configuration. {suggest(unknown[0], self.configs)}")
        for name, config in self.configs.items():
            if not name.strip() or len(name) > 100 or not name.isprintable():
                raise ValueError(f"{name[:100]!r} cannot name a configuration. Use 1 to 100 printable characters.")
            config.check_tier(name)
            others = [other for other in self.configs if other != name]
            if config.same_model_as is not None and config.same_model_as not in others:
                hint = suggest(config.same_model_as, others) if others else "Remove it."
                raise ValueError(f"in `configs.{name}`: `same_model_as` names no other configuration. {hint}")
            parts = (config.route.fast, config.route.full) if config.route else ()
            if unknown := [part for part in parts if part not in self.endpoints]:
                hint = suggest(unknown[0], self.endpoints) if self.endpoints else "Add one."
                raise ValueError(
                    f"in `configs.{name}`: `{unknown[0]}` is no configuration with a model of its own. {hint}"
                )
            is_delegation = config.route and config.route.by == "delegation"
            if is_delegation and any(self.configs[part].has_outside_agent for part in parts):
                raise ValueError(f"in `configs.{name}`: delegation needs the builtin agent. Use label or escalation.")
        return self

    @property
    def variables(self) -> Variables:
        return self._variables

    def with_addresses(self) -> Self:
        """With each ${NAME} in a `base_url` filled in, for reaching the endpoints. It must not be stored."""
        configs = {name: with_address(name, endpoint, self.variables) for name, endpoint in self.configs.items()}
        return self.model_copy(update={"configs": configs})

    @property
    def endpoints(self) -> dict[str, EndpointConfig]:
        """The configurations that are not routes."""
        return {name: config for name, config in self.configs.items() if not config.route}

    @property
    def routes(self) -> list[str]:
        return [name for name, config in self.configs.items() if config.route]

    def parts_of(self, name: str) -> list[str]:
        """The configurations whose endpoints this one uses."""
        route = self.configs[name].route
        return [route.fast, route.full] if route else [name]

    def is_simulated(self, name: str) -> bool:
        return name in self.configs and any(self.configs[part].mock for part in self.parts_of(name))

    @property
    def baseline(self) -> str:
        return self.run.baseline or next(iter(self.configs))

    def with_share(self, share: float) -> Self:
        """For one of several processes, which share the budgets and the caps."""

        def part(whole: float | None) -> float | None:
            return whole and whole * share

        def whole_part(whole: int | None) -> int | None:
            return whole and max(int(whole * share), 1)

        budgets = {"budget_usd": part(self.run.budget_usd), "budget_tokens": whole_part(self.run.budget_tokens)}
        return self.with_run(**budgets).with_each_endpoint(
            lambda one: {
                "requests_per_minute": part(one.requests_per_minute),
                "concurrency": whole_part(one.concurrency),
            }
        )

    def with_run(self, **changes: object) -> Self:
        return self.model_copy(update={"run": self.run.model_copy(update=changes)})

    def with_each_endpoint(self, changes: Callable[[EndpointConfig], Mapping[str, object]]) -> Self:
        configs = {name: endpoint.model_copy(update=changes(endpoint)) for name, endpoint in self.configs.items()}
        return self.model_copy(update={"configs": configs})


class StoredConfig(Config):
    """As run.json has it. An import names a baseline, and has no endpoints."""

    @model_validator(mode="after")
    def _check_names(self) -> Self:
        return self


def load_config(path: Path) -> Config:
    if not path.exists():
        raise UsageError(f"{path}: no such file. `breakeven init` writes a config to start from.")
    return Config.from_table(read_table(path), path)
