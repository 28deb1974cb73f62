"""The settings in task.toml."""

import re
import unicodedata
from pathlib import PurePosixPath
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Field, field_validator, model_validator

from harness.config.parsing import Settings


def _inside(text: str) -> str:
    path = PurePosixPath(text)
    if path.is_absolute() or ".." in path.parts or "\0" in text or not text:
        raise ValueError("it should be a path inside the workspace, relative to its root.")
    return str(path)


Inside = Annotated[str, AfterValidator(_inside)]


class VerifySettings(Settings):
    command: str | None = None
    junit: Inside | None = None
    log_parser: str | None = None
    """In place of `junit`: the function of the swebench package that reads what `command` prints."""
    timeout_seconds: float = Field(60, gt=0)
    tests_at: Inside = "tests"
    """Where in the workspace the hidden tests go. "." lays them over the root."""
    run: list[Inside] = Field(default_factory=list)
    """The files or folders that pytest is given; by default, tests_at."""
    pytest_config: Inside | None = None
    """A file to take pytest's settings from, as the task has it and not as a model left it."""
    python: str | None = None
    import_paths: list[Inside] = Field(default_factory=list)
    packages: list[str] = Field(default_factory=list)
    """These must be imported from the workspace, and installed copies of them are hidden."""

    @model_validator(mode="after")
    def _check(self) -> Self:
        if self.log_parser and (self.junit or not self.command):
            raise ValueError("`log_parser` reads what `command` prints, in place of `junit`. Set only those two.")
        if not self.log_parser and bool(self.command) != bool(self.junit):
            raise ValueError("`command` and `junit`, the report file that it writes, go together. Set both.")
        if self.junit == "." or not all(name.isidentifier() for name in self.packages):
            raise ValueError("`junit` should name a file, and `packages` top-level Python packages.")
        return self


class Source(Settings):
    """A commit that stands in for workspace/."""

    repo: str = Field(min_length=1)
    """A path, relative to the task, or a git URL."""
    commit: str

    @field_validator("repo")
    @classmethod
    def _check_repo(cls, repo: str) -> str:
        repo = repo.strip()
        if not repo.isprintable() or repo.startswith("-"):
            raise ValueError("it should be a path or a git URL.")
        if re.match(r"https?://[^/]*@", repo):
            raise ValueError("it cannot hold a token or a password. Give those to git's credential helper.")
        return repo

    @field_validator("commit")
    @classmethod
    def _check_commit(cls, commit: str) -> str:
        commit = commit.strip().lower()
        if not re.fullmatch(r"[0-9a-f]{40}|[0-9a-f]{64}", commit):
            raise ValueError("it should be a full hash, as a branch or a tag can move. `git rev-parse NAME` gives it.")
        return commit

    @property
    def is_url(self) -> bool:
        return bool(re.match(r"[a-z][a-z0-9+.-]*://|[^/:]+@[^/:]+:", self.repo, re.IGNORECASE))


def _version(value: object) -> str:
    if isinstance(value, float):
        raise ValueError('put the version in quotes, as in "3.10". Without them, 3.10 and 3.1 are one number.')
    text = str(value).strip().lower().removeprefix("v")
    if not re.fullmatch(r"\d+(\.\d+){0,2}", text):
        raise ValueError('it should be a version, such as "3.9" or "20".')
    return text


Version = Annotated[str, BeforeValidator(_version)]


class EnvironmentSettings(Settings):
    python: Version | None = None
    node: Version | None = None
    packages: list[str] = Field(default_factory=list)
    """From conda-forge."""
    setup: list[str] = Field(default_factory=list)
    """Shell commands. They run once, in the workspace, with the network."""
    setup_timeout_seconds: float = Field(1800, gt=0)
    env: dict[str, Annotated[str, Field(coerce_numbers_to_str=True)]] = Field(default_factory=dict)
    memory_gb: float = Field(2, ge=0.125, le=4096)

    @model_validator(mode="after")
    def _check(self) -> Self:
        for package in self.packages:
            if not re.fullmatch(r"\w[\w.+-]*([ =<>!~][\w .*,=<>!~|+]*)?", package):
                raise ValueError(f"`{package}` should be a package of conda-forge, such as `make` or `go=1.22`.")
        for name, value in self.env.items():
            if not name.isidentifier() or "\0" in value:
                raise ValueError(f"`{name}` cannot be an environment variable. Use letters, digits and _ in its name.")
        if any("\0" in command for command in self.setup):
            raise ValueError("a `setup` command cannot hold a NUL character.")
        return self

    @property
    def needs_building(self) -> bool:
        return bool(self.python or self.node or self.packages or self.setup)


class TaskSettings(Settings):
    kind: str = Field("other", min_length=1)
    difficulty: Literal["routine", "hard"] = "routine"
    hand_minutes: float | None = Field(None, gt=0, le=1e6)
    tags: list[str] = Field(default_factory=list)
    solution_deletes: list[Inside] = Field(default_factory=list)
    source: Source | None = None
    environment: EnvironmentSettings = EnvironmentSettings()
    verify: VerifySettings = VerifySettings()

    @model_validator(mode="after")
    def _check(self) -> Self:
        if self.verify.python and self.environment.needs_building:
            raise ValueError("`verify.python` and [environment] both give the tests an interpreter. Remove one.")
        return self

    @field_validator("kind")
    @classmethod
    def _plain(cls, kind: str) -> str:
        return unicodedata.normalize("NFKC", kind).strip().rstrip(".").lower() or "other"
