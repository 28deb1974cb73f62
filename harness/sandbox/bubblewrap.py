"""Isolation by namespaces: the command sees only what is mounted for it."""

import contextlib
import os
import shutil
import signal
import subprocess
from functools import cached_property

from harness.sandbox.base import Sandbox
from harness.sandbox.workspace import Workspace

_ISOLATION = ("--unshare-all", "--die-with-parent", "--new-session", "--cap-drop", "ALL", "--hostname", "sandbox")


class Bubblewrap(Sandbox):
    name = "bubblewrap"

    def visible_root(self, workspace: Workspace) -> str:
        return "/workspace"

    def visible_scratch(self, workspace: Workspace) -> str:
        return "/tmp"

    def wrap(self, argv: list[str], workspace: Workspace) -> list[str]:
        # With a shell as process 1, bubblewrap ends only once the kernel has killed everything else inside.
        first = ["/bin/sh", "-c", '"$@"; exit', "sh"]
        return [*self._command(workspace, "--proc", "/proc", "--as-pid-1"), "--", *first, *argv]

    def stop(self, process: subprocess.Popen[bytes]) -> None:
        from harness.sandbox.scripts.landlock_exec import children  # needs Linux

        if process.poll() is None:
            with contextlib.suppress(ProcessLookupError, subprocess.TimeoutExpired):
                for child in children(process.pid):
                    os.kill(child, signal.SIGKILL)
                process.wait(5)
        super().stop(process)

    def confinement(self, workspace: Workspace) -> dict[str, list[str]]:
        # No /proc: a fork's /proc/self/exe would lead to the interpreter outside, on a mount that can be written.
        return {self.name: self._command(workspace)}

    def _command(self, workspace: Workspace, *options: str) -> list[str]:
        # bubblewrap follows symlinks while it makes mount points, so none may lie in a folder that a command has
        # written. Where the interpreter lives under /tmp, /tmp is therefore new for each command.
        tmp = ["--bind", str(workspace.scratch), "/tmp"]
        if self._mounts_in_tmp:
            tmp = ["--size", str(2**28), "--tmpfs", "/tmp"]
        return [
            *(self._program, *_ISOLATION, *options, "--dev", "/dev", *tmp, *self._mounts),
            *("--bind", str(workspace.root), "/workspace", "--chdir", "/workspace", "--remount-ro", "/"),
        ]

    @cached_property
    def _program(self) -> str:
        return shutil.which("bwrap") or "bwrap"

    @cached_property
    def _mounts_in_tmp(self) -> bool:
        return any(path.is_relative_to("/tmp") for path in self.visibility.readable)

    @cached_property
    def _mounts(self) -> list[str]:
        arguments: list[str] = []
        # Sorted, so that a parent is mounted before what is hidden or shown again inside it.
        covers: dict[str, bool] = {}
        for path in sorted({*self.visibility.readable, *self.visibility.hidden}):
            shown = next((covers[str(parent)] for parent in path.parents if str(parent) in covers), False)
            if path in self.visibility.hidden:
                # Also by each other name that a symlinked parent gives it.
                aliases = {
                    root / path.relative_to(root.resolve())
                    for root in self.visibility.readable
                    if not root.is_symlink() and path.is_relative_to(root.resolve())
                }
                mask = ("--tmpfs",) if path.is_dir() else ("--ro-bind", "/dev/null")
                for name in sorted(aliases - {path} | ({path} if shown else set())):
                    arguments += [*mask, str(name)]
            elif shown:
                continue
            elif path.is_symlink():
                arguments += ["--symlink", os.path.realpath(path), str(path)]
            else:
                arguments += ["--ro-bind", str(path), str(path)]
            covers[str(path)] = path not in self.visibility.hidden
        return arguments
