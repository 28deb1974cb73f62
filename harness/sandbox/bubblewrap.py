"""Isolation by namespaces: the command sees only what is mounted for it."""

import contextlib
import os
import shutil
import signal
import subprocess
from functools import cached_property, lru_cache

from harness.sandbox.base import Sandbox
from harness.sandbox.bridge import NamespaceBridge
from harness.sandbox.visibility import Visibility
from harness.sandbox.workspace import Workspace

_ISOLATION = ("--unshare-all", "--die-with-parent", "--new-session", "--cap-drop", "ALL", "--hostname", "sandbox")


class Bubblewrap(Sandbox):
    name = "bubblewrap"
    has_fixed_paths = True
    ends_every_process = True
    bridge = NamespaceBridge

    def visible_root(self, workspace: Workspace) -> str:
        return "/workspace"

    def visible_scratch(self, workspace: Workspace) -> str:
        # bubblewrap follows symlinks while it makes mount points, so none may lie in a folder that a command has
        # written. Where something that is shown lives under /tmp, /tmp is therefore new for each command.
        shows_tmp = any(path.is_relative_to("/tmp") for path in self.visibility_in(workspace).readable)
        return "/scratch" if shows_tmp else "/tmp"

    def visible_home(self, workspace: Workspace) -> str:
        return "/agent" if workspace.home else self.visible_scratch(workspace)

    def visible_downloads(self, workspace: Workspace) -> str:
        return "/downloads"

    def visible_prefix(self, workspace: Workspace) -> str:
        return "/env"

    @cached_property
    def has_overlays(self) -> bool:
        """They need bubblewrap 0.11, Linux 5.11, and a temporary folder whose file system can be an upper layer."""
        with contextlib.closing(Workspace()) as lower:
            for name in ("deleted", "remade/old"):
                lower.files.write(name, b"")
            with contextlib.closing(Workspace(lower=lower.root)) as workspace:
                try:
                    workspace.files.remove("deleted")
                    workspace.files.remove("remade")
                    workspace.files.write("remade/new", b"")
                except OSError:
                    return False
                listing = self.run(["/bin/sh", "-c", ": >made; echo * */*"], workspace, 30).output
                return listing == "made remade remade/new\n"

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
        runtime, visibility = workspace.runtime, self.visibility_in(workspace)
        command = [self._program, *_ISOLATION, *options, "--dev", "/dev"]
        scratch = self.visible_scratch(workspace)
        if scratch != "/tmp":
            command += ["--size", str(2**28), "--tmpfs", "/tmp"]
        command += ["--bind", str(workspace.scratch), scratch]
        command += _mounts(visibility)
        if workspace.home:
            command += ["--bind", str(workspace.home), "/agent"]
        if runtime.prefix:
            command += ["--bind" if runtime.downloads else "--ro-bind", str(runtime.prefix), "/env"]
        if runtime.downloads:
            command += ["--share-net", "--bind", str(runtime.downloads), "/downloads"]
        if lower := workspace.files.lower:
            command += ["--overlay-src", str(lower), "--overlay", str(workspace.root), str(workspace.overlay_work)]
        else:
            command += ["--bind", str(workspace.root)]
        return [*command, "/workspace", "--chdir", "/workspace", "--remount-ro", "/"]

    @cached_property
    def _program(self) -> str:
        return shutil.which("bwrap") or "bwrap"


@lru_cache(64)
def _mounts(visibility: Visibility) -> list[str]:
    arguments: list[str] = []
    # Sorted, so that a parent is mounted before what is hidden or shown again inside it.
    covers: dict[str, bool] = {}
    for path in sorted({*visibility.readable, *visibility.hidden}):
        shown = next((covers[str(parent)] for parent in path.parents if str(parent) in covers), False)
        if path in visibility.hidden:
            # Also by each other name that a symlinked parent gives it.
            aliases = {
                root / path.relative_to(root.resolve())
                for root in visibility.readable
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
        covers[str(path)] = path not in visibility.hidden
    return arguments
