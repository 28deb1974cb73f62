"""Isolation by the kernel's Landlock and seccomp, which need no install and no privilege."""

import subprocess
import sys
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path

from harness.sandbox.base import Sandbox, ask_to_stop
from harness.sandbox.visibility import Visibility
from harness.sandbox.workspace import Workspace

_LANDLOCK_EXEC = Path(__file__).parent / "scripts" / "landlock_exec.py"


class Landlock(Sandbox):
    name = "landlock"
    ends_every_process = True
    bridge = None  # it can allow a port, but only on every host

    def wrap(self, argv: list[str], workspace: Workspace) -> list[str]:
        return [sys.executable, "-I", "-S", str(_LANDLOCK_EXEC), *self.confinement(workspace)[self.name], "--", *argv]

    def confinement(self, workspace: Workspace) -> dict[str, list[str]]:
        runtime = workspace.runtime
        rules = [*_rules(self.visibility_in(workspace)), f"w{workspace.root}", f"w{workspace.scratch}"]
        if runtime.prefix:
            # Node.js reads /proc/self, and no rule can name that. Landlock still guards other processes' variables.
            rules.append("r/proc")
        if runtime.downloads:
            rules += ["n", f"w{runtime.prefix}", f"w{runtime.downloads}"]
        elif runtime.prefix:
            rules.append(f"r{runtime.prefix}")
        return {self.name: rules}

    def stop(self, process: subprocess.Popen[bytes]) -> None:
        ask_to_stop(process)  # landlock_exec.py then kills every descendant, even those that left its process group
        super().stop(process)


@lru_cache(64)
def _rules(visibility: Visibility) -> list[str]:
    roots = sorted({path.resolve() for path in visibility.readable})
    return list(dict.fromkeys(rule for root in roots for rule in _grant(root, visibility.hidden)))


def _grant(path: Path, hidden: tuple[Path, ...]) -> Iterator[str]:
    """Landlock can only allow, so a folder is hidden by allowing everything around it."""
    if not any(path in secret.parents for secret in hidden):
        yield f"r{path}"
        return
    yield f"l{path}"  # Python lists a folder to import from it
    for child in path.iterdir():
        if child not in hidden and not child.is_symlink():
            yield from _grant(child, hidden)
