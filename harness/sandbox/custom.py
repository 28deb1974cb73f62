"""Isolation that the user supplies: a command, such as a container runtime's, that runs another."""

import errno
import os
import shlex
import subprocess
import sys
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from harness.sandbox.base import Completed, Sandbox, ask_to_stop
from harness.sandbox.visibility import Visibility
from harness.sandbox.workspace import Workspace
from harness.text import excerpt

_STARTED = "breakeven: inside the sandbox\n"
_ENTER = f'cd "$1" || exit; shift; printf %s {shlex.quote(_STARTED)}; exec env "$@"'
# What a container runtime needs to find its daemon. No key is among them.
_PASSED_ON = ("HOME", "USER", "XDG_RUNTIME_DIR", "DOCKER_HOST", "DOCKER_CONTEXT", "CONTAINER_HOST")


class CustomSandbox(Sandbox):
    name = "command"
    can_build = False  # it shows nothing but the workspace, and may have no network
    shows_scratch = False
    runs_as_child = False  # a daemon may start the command
    bridge = None

    def __init__(self, visibility: Visibility, command: str) -> None:
        super().__init__(visibility)
        self._words = shlex.split(command)
        self.shell, self.python = "bash", "python3"  # whichever are on the PATH inside

    def visible_scratch(self, workspace: Workspace) -> str:
        return "/tmp"

    def wrap(self, argv: list[str], workspace: Workspace) -> list[str]:
        root, user = str(workspace.root), f"{os.getuid()}:{os.getgid()}"
        words = [word.replace("{user}", user).replace("{workspace}", root) for word in self._words]
        variables = [f"{name}={value}" for name, value in super().environment(workspace).items() if name != "PATH"]
        return [*words, "/bin/sh", "-c", _ENTER, "sh", root, *variables, *argv]

    def environment(self, workspace: Workspace) -> dict[str, str]:
        folder = Path(workspace.runtime.python or sys.executable).parent
        passed_on = {name: os.environ[name] for name in _PASSED_ON if name in os.environ}
        return {**passed_on, "PATH": f"{folder}:{os.environ.get('PATH', self.visibility.path)}"}

    def run(self, argv: Sequence[str], workspace: Workspace, timeout: float) -> Completed:
        """Raises if the command never got inside, which is no failure of the model's."""
        try:
            done = super().run(argv, workspace, timeout)
        except OSError as error:
            raise OSError(errno.EIO, error.strerror, self._words[0]) from None
        _, started, output = done.output.partition(_STARTED)
        if not (started or done.timed_out):
            raise OSError(errno.EIO, excerpt(done.output) or f"exit code {done.exit_code}", self._words[0])
        return replace(done, output=output)

    def stop(self, process: subprocess.Popen[bytes]) -> None:
        ask_to_stop(process)  # a client that is killed outright leaves its container running
        super().stop(process)
