"""Finding a sandbox that really works on this machine."""

import shutil
import sys
from collections.abc import Iterable
from contextlib import closing
from pathlib import Path

from harness.errors import UsageError
from harness.sandbox.base import Sandbox
from harness.sandbox.bubblewrap import Bubblewrap
from harness.sandbox.custom import CustomSandbox
from harness.sandbox.landlock import Landlock
from harness.sandbox.visibility import Visibility
from harness.sandbox.workspace import Workspace
from harness.text import excerpt

_HOW_TO_GET_ONE = (
    "Install bubblewrap (`apt install bubblewrap`; Ubuntu 24.04 also needs `sysctl "
    "kernel.apparmor_restrict_unprivileged_userns=0`), or use Linux 6.2 or later, which has Landlock. Elsewhere, as on "
    'macOS, supply your own, such as `sandbox = "docker run --rm --init --network none --user {user} '
    '-v {workspace}:{workspace} IMAGE"`. On a machine that you can throw away, `sandbox = "none"` runs the '
    "model's code unconfined."
)
_COMMAND_NEEDS = (
    "It must run the arguments that are added to its end, with {workspace} writable at that same path, and with bash "
    "and a python3 that has pytest."
)


def open_sandbox(
    choice: str,
    hidden: Iterable[Path] = (),
    readable: Iterable[Path] = (),
    interpreters: Iterable[Path] = (),
    *,
    optional: bool = False,
) -> Sandbox:
    """`choice` is a name or a command. For code that no real model wrote, `optional` lets `auto` take none."""
    visibility = Visibility(tuple(hidden), tuple(readable), tuple(interpreters))
    if "{workspace}" in choice:
        return _checked(CustomSandbox(visibility, choice))
    problems = []
    for kind in (Bubblewrap, Landlock):
        if choice in ("auto", kind.name):
            if not (problem := _problem(sandbox := kind(visibility))):
                return sandbox
            problems.append(f"{kind.name}: {problem}")
    if choice == "none" or (choice == "auto" and optional):
        return Sandbox(visibility)
    raise UsageError(f"No sandbox works here ({'; '.join(problems)}). {_HOW_TO_GET_ONE}")


def _checked(sandbox: CustomSandbox) -> CustomSandbox:
    with closing(Workspace()) as workspace:
        try:
            result = sandbox.run(
                [sandbox.shell, "-c", f"{sandbox.python} -c 'import pytest' && : >seen"], workspace, 600
            )
        except OSError as error:
            raise UsageError(
                f"The sandbox command failed: {error.filename}: {error.strerror}. {_COMMAND_NEEDS}"
            ) from None
        if not (workspace.root / "seen").exists():
            said = excerpt(result.output[-300:]) or "a file written inside did not reach the workspace"
            raise UsageError(f"The sandbox command does not work ({said}). {_COMMAND_NEEDS}")
    return sandbox


def _problem(sandbox: Sandbox) -> str | None:
    if sys.platform != "linux":
        return "needs Linux"
    if isinstance(sandbox, Bubblewrap) and not shutil.which("bwrap"):
        return "not installed"
    with closing(Workspace()) as workspace:
        result = sandbox.run([sys.executable, "-I", "-c", ""], workspace, timeout=30)
    return (excerpt(result.output) or f"exit code {result.exit_code}") if result.exit_code else None
