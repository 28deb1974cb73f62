"""Remembering which tasks passed their check, so that a nightly run starts at once."""

import hashlib
import json
import os
import site
import sys
from contextlib import suppress
from functools import cache
from pathlib import Path

from harness.environments import cache_folder, cache_key
from harness.errors import UsageError
from harness.sandbox import Sandbox
from harness.suite import Task

Remembered = tuple[list[str], list[str], float]
"""The expected tests, the findings that are allowed, and the seconds that the tests took."""


def recall_check(task: Task, sandbox: Sandbox) -> Remembered | None:
    with suppress(UsageError, OSError, ValueError):  # the check is then simply made again
        if path := _path(task, sandbox):
            tests, allowed, seconds = json.loads(path.read_bytes())
            return tests, allowed, seconds
    return None


def remember_check(task: Task, sandbox: Sandbox, check: Remembered) -> None:
    with suppress(UsageError, OSError):
        if path := _path(task, sandbox):
            path.write_text(json.dumps(check))


def _path(task: Task, sandbox: Sandbox) -> Path | None:
    """None where the tests run on programs of the user's, which may change without a sign."""
    settings, built = task.settings, task.environment
    if built and built.prefix:
        programs: object = built.key
    elif settings.verify.python or settings.verify.command or not sandbox.can_build:
        return None
    else:
        programs = sys.version, [os.stat(path).st_mtime_ns for path in site.getsitepackages() if os.path.isdir(path)]
    limits = settings.verify.timeout_seconds, settings.environment.memory_gb
    shown = sorted(sandbox.visibility.extra)
    return cache_folder("checks") / cache_key(task.info.hash, programs, limits, sandbox.name, shown, _verifier_hash())


@cache
def _verifier_hash() -> str:
    return hashlib.sha256(b"".join(map(Path.read_bytes, sorted(Path(__file__).parent.glob("*.py"))))).hexdigest()
