"""Isolation by the kernel's Landlock and seccomp, which need no install and no privilege."""

import subprocess
import sys
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path

from harness.sandbox.base import Sandbox, ask_to_stop
from harness.sandbox.workspace import Workspace

_LANDLOCK_EXEC = Path(__file__).parent / "scripts" / "landlock_exec.py"


class Landlock(Sandbox):
    name = "landlock"

    def wrap(self, argv: list[str], workspace: Workspace) -> list[str]:
        return [sys.executable, "-I", "-S", str(_LANDLOCK_EXEC), *self.confinement(workspace)[self.name], "--", *argv]

    def confinement(self, workspace: Workspace) -> dict[str, list[str]]:
        return {self.name: [*self._rules, f"w{workspace.root}", f"w{workspace.scratch}"]}

    def stop(self, process: subprocess.Popen[bytes]) -> None:
        ask_to_stop(process)  # landlock_exec.py then kills every descendant, even those that left its process group
        super().stop(process)

    @cached_property
    def _rules(self) -> list[str]:
        roots = sorted({path.resolve() for path in self.visibility.readable})
        return list(dict.fromkeys(rule for root in roots for rule in self._grant(root)))

    def _grant(self, path: Path) -> Iterator[str]:
        """Landlock can only allow, so a folder is hidden by allowing everything around it."""
        if not any(path in hidden.parents for hidden in self.visibility.hidden):
            yield f"r{path}"
            return
        yield f"l{path}"  # Python lists a folder to import from it
        for child in path.iterdir():
            if child not in self.visibility.hidden and not child.is_symlink():
                yield from self._grant(child)
