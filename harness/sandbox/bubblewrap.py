"""Walls made of namespaces: the command sees only what is mounted for it."""

import os
import shutil
from functools import cached_property

from harness.sandbox.process import Sandbox
from harness.sandbox.workspace import Workspace

_ISOLATION = ("--unshare-all", "--die-with-parent", "--new-session", "--cap-drop", "ALL", "--hostname", "sandbox")


class Bubblewrap(Sandbox):
    name = "bubblewrap"

    def visible_root(self, workspace: Workspace) -> str:
        return "/workspace"

    def visible_scratch(self, workspace: Workspace) -> str:
        return "/tmp"

    def wrap(self, argv: list[str], workspace: Workspace) -> list[str]:
        # bubblewrap follows symlinks while it makes mount points, so none may lie in a folder that a command has
        # written. Where the interpreter lives under /tmp, /tmp is therefore new for each command.
        mounts_in_tmp = any(path.is_relative_to("/tmp") for path in self.view.readable)
        tmp = ["--size", str(2**28), "--tmpfs", "/tmp"] if mounts_in_tmp else ["--bind", str(workspace.scratch), "/tmp"]
        return [
            *(shutil.which("bwrap") or "bwrap", *_ISOLATION, "--proc", "/proc", "--dev", "/dev", *tmp, *self._mounts),
            *("--bind", str(workspace.root), "/workspace", "--chdir", "/workspace", "--remount-ro", "/", "--", *argv),
        ]

    @cached_property
    def _mounts(self) -> list[str]:
        arguments: list[str] = []
        # Sorted, so that a parent is mounted before what is hidden or shown again inside it.
        covers: dict[str, bool] = {}
        for path in sorted({*self.view.readable, *self.view.hidden}):
            shown = next((covers[str(parent)] for parent in path.parents if str(parent) in covers), False)
            if path in self.view.hidden:
                # Also by each other name that a symlinked parent gives it.
                aliases = {
                    root / path.relative_to(root.resolve())
                    for root in self.view.readable
                    if not root.is_symlink() and path.is_relative_to(root.resolve())
                }
                arguments += [word for alias in sorted(aliases - {path}) for word in ("--tmpfs", str(alias))]
                arguments += ["--tmpfs", str(path)] if shown else []
            elif shown:
                continue
            elif path.is_symlink():
                arguments += ["--symlink", os.path.realpath(path), str(path)]
            else:
                arguments += ["--ro-bind", str(path), str(path)]
            covers[str(path)] = path not in self.view.hidden
        return arguments
