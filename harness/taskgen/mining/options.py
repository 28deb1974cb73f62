"""What the user says about mining, checked."""

import os
import re
import shlex
import shutil
import subprocess
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from harness.config.parsing import validate
from harness.errors import UsageError
from harness.suite import VerifySettings
from harness.taskgen.mining.recipe import JUNIT
from harness.verify import describe_python


@dataclass(frozen=True)
class MiningOptions:
    limit: int
    python: str | None
    command: str | None
    junit: str | None
    changed_tests_only: bool
    include: tuple[str, ...]
    timeout_seconds: float
    sandbox: str
    readable: tuple[Path, ...]


def check_includes(path: Path, options: MiningOptions) -> None:
    if absent := [name for name in options.include if not _is_file_in(path, name)]:
        raise UsageError(f"--include {absent[0]}: no such file in {path}. Give its path from the repository's root.")


def _is_file_in(folder: Path, name: str) -> bool:
    return not os.path.isabs(name) and ".." not in Path(name).parts and (folder / name).is_file()


def user_verify_settings(options: MiningOptions) -> dict[str, Any]:
    """The [verify] settings that the options give, which every task will share."""
    python, command, junit = options.python, options.command, options.junit
    if command and not junit:
        if "{junit}" not in command and "pytest" not in command:
            raise UsageError(
                "--test-command must write a JUnit file. Put {junit} in it, or name the file with --junit."
            )
        if "{junit}" not in command:
            command += " --junitxml={junit}"
        junit = JUNIT
    if command and (program := re.match(r"(\S*/)(python[\d.]*|pytest)\s", command)):
        # The sandbox must show that environment, and a relative path would mean something else in a workspace.
        python, command = python or f"{program[1]}python", command.removeprefix(program[1])
    if python:
        python = os.path.abspath(shutil.which(os.path.expanduser(python)) or python)
        describe_python(Path(python))
        if not command and subprocess.run([python, "-I", "-B", "-c", "import pytest"], capture_output=True).returncode:
            raise UsageError(f"{python}: has no pytest. Install it there, or give --test-command.")
    runner = {
        "python": python,
        "command": command and command.replace("{junit}", shlex.quote(junit or "")),
        "junit": junit,
    }
    validate(VerifySettings, runner, "the test options")
    return runner
