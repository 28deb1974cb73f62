"""Finding a sandbox that really works on this machine."""

import shutil
import sys
from collections.abc import Iterable
from contextlib import closing
from pathlib import Path

from harness.errors import UsageError
from harness.sandbox.bubblewrap import Bubblewrap
from harness.sandbox.landlock import Landlock
from harness.sandbox.process import Sandbox
from harness.sandbox.view import build_view
from harness.sandbox.workspace import Workspace
from harness.text import excerpt

_HOW_TO_GET_ONE = (
    "Install bubblewrap (`apt install bubblewrap`; Ubuntu 24.04 also needs `sysctl "
    "kernel.apparmor_restrict_unprivileged_userns=0`), or use Linux 6.2 or later, which has Landlock. On a machine "
    'that you can throw away, `sandbox = "none"` runs the model\'s code unconfined.'
)


def open_sandbox(
    choice: str,
    hidden: Iterable[Path] = (),
    readable: Iterable[Path] = (),
    interpreters: Iterable[Path] = (),
    *,
    optional: bool = False,
) -> Sandbox:
    """`optional` is for code that no real model wrote: `auto` may then settle for none."""
    view = build_view(hidden, readable, interpreters)
    problems = []
    for kind in (Bubblewrap, Landlock):
        if choice in ("auto", kind.name):
            if not (problem := _problem(sandbox := kind(view))):
                return sandbox
            problems.append(f"{kind.name}: {problem}")
    if choice == "none" or (choice == "auto" and optional):
        return Sandbox(view)
    raise UsageError(f"No sandbox works here ({'; '.join(problems)}). {_HOW_TO_GET_ONE}")


def _problem(sandbox: Sandbox) -> str | None:
    if sys.platform != "linux":
        return "needs Linux"
    if isinstance(sandbox, Bubblewrap) and not shutil.which("bwrap"):
        return "not installed"
    with closing(Workspace()) as workspace:
        result = sandbox.run([sys.executable, "-I", "-c", ""], workspace, timeout=30)
    return (excerpt(result.output) or f"exit code {result.exit_code}") if result.exit_code else None
