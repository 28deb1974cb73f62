"""Starting a command, capping its time and output, and leaving nothing of it behind."""

import contextlib
import os
import selectors
import shutil
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property, partial

from harness.sandbox.bridge import Bridge
from harness.sandbox.contention import Contention, can_measure
from harness.sandbox.fork_client import fork_server
from harness.sandbox.variables import download_variables, prefix_variables
from harness.sandbox.visibility import Visibility
from harness.sandbox.workspace import Runtime, Workspace

OUTPUT_BYTES = 16 * 2**20
LEAST_FREE_BYTES = 2**20
SUSPENDED_SECONDS = 2
"""A wait of 50 ms that takes this long means that the harness itself was not running."""
NICENESS = 10  # leaves the CPU to the process that times the streams
MAX_FILE_BYTES = 256 * 2**20
MAX_DOWNLOAD_BYTES = 16 * 2**30
KILLED = (-9, -15, 137, 143)
"""The exit codes of SIGKILL and SIGTERM, as Python and as a shell report them."""
# Takes the workspace off the import path, so that it cannot replace what a script imports. -P needs Python 3.11.
# The script gets those folders, such as an editable install's, as WITHHELD.
_WITHOUT_WORKSPACE = (
    "import os, sys; WITHHELD = [p for p in sys.path if f'{p}/'.startswith(f'{os.getcwd()}/')]; "
    "sys.path[:] = [p for p in sys.path if p and p not in WITHHELD]; exec(sys.argv.pop())"
)
_ENVIRONMENT = {
    "LANG": "C.UTF-8",
    "TZ": "UTC",
    "NO_COLOR": "1",
    "GIT_CONFIG_NOSYSTEM": "1",  # git stops at a settings file that it can see and not read
    "PYTHONDONTWRITEBYTECODE": "1",  # a cached module can outlive an edit made in the same second
    "PYTHONHASHSEED": "0",
    "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1",
}
_WRITING_BYTECODE = {**_ENVIRONMENT, "PYTHONDONTWRITEBYTECODE": ""}


@dataclass(frozen=True)
class Completed:
    exit_code: int | None
    """None for a fork."""
    output: str
    """Standard output and error together."""
    seconds: float
    """Without the wait for a free core."""
    timed_out: bool = False
    flooded: bool = False
    disk_was_full: bool = False
    was_suspended: bool = False
    """The harness was stopped for a while, as by Ctrl-Z. That time is not in `seconds`."""
    contention_seconds: float | None = None
    """The part of `seconds` in which other work kept it off a core. None where that cannot be measured."""


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class Sandbox:
    """Resource limits and a clean environment, but no isolation. Subclasses add that."""

    name = "none"
    may_fork = True
    can_build = True
    shows_scratch = True
    runs_as_child = True
    ends_every_process = False
    bridge: type[Bridge] | None = Bridge
    """None where a command cannot be given one address and no other."""
    has_fixed_paths = False
    """Whether commands find every workspace at one path, and every built environment at another."""

    def __init__(self, visibility: Visibility) -> None:
        self.visibility = visibility
        self.shell = shutil.which("bash", path=visibility.path) or "/bin/sh"
        self.python = sys.executable
        self.free_cores = threading.Semaphore(cores())
        self.is_closed = False
        self._visibilities: dict[tuple[object, ...], Visibility] = {}

    def visible_root(self, workspace: Workspace) -> str:
        """Where a command finds the workspace."""
        return str(workspace.root)

    def visible_scratch(self, workspace: Workspace) -> str:
        return str(workspace.scratch)

    def visible_home(self, workspace: Workspace) -> str:
        return str(workspace.home) if workspace.home else self.visible_scratch(workspace)

    def visible_prefix(self, workspace: Workspace) -> str:
        """Where a command finds the built environment."""
        return str(workspace.runtime.prefix)

    def visible_downloads(self, workspace: Workspace) -> str:
        return str(workspace.runtime.downloads)

    @cached_property
    def has_overlays(self) -> bool:
        """Whether a workspace may have a lower folder."""
        return False

    def visibility_in(self, workspace: Workspace) -> Visibility:
        runtime = workspace.runtime
        if not (runtime.prefix or runtime.readable):
            return self.visibility
        visibility = self.visibility.with_interpreters(runtime.readable, shows_own_python=not runtime.has_python)
        return self._visibilities.setdefault((runtime.readable, runtime.has_python), visibility)  # it caches its paths

    def wrap(self, argv: list[str], workspace: Workspace) -> list[str]:
        return argv

    def confinement(self, workspace: Workspace) -> dict[str, list[str]]:
        """What a fork must do to be as confined as a wrapped command."""
        return {}

    def stop(self, process: subprocess.Popen[bytes]) -> None:
        with contextlib.suppress(ProcessLookupError, PermissionError):
            os.killpg(process.pid, signal.SIGKILL)

    def close(self) -> None:
        """Cut short whatever is running or waiting to run."""
        self.is_closed = True

    def environment(self, workspace: Workspace) -> dict[str, str]:
        runtime, scratch = workspace.runtime, self.visible_scratch(workspace)
        environment = {**_ENVIRONMENT, "HOME": self.visible_home(workspace), "TMPDIR": scratch}
        folders = [str(runtime.python.parent)] if runtime.python else []
        if runtime.has_own_python:  # the project's tests may need its pytest plugins
            del environment["PYTEST_DISABLE_PLUGIN_AUTOLOAD"]
        if runtime.prefix:
            prefix = self.visible_prefix(workspace)
            folders += [f"{prefix}/bin", f"{prefix}/tools"]
            environment |= prefix_variables(runtime, prefix)
            del environment["PYTHONDONTWRITEBYTECODE"]  # compiling a real project takes seconds
        if runtime.downloads:
            environment |= download_variables(self.visible_downloads(workspace))
        if runtime.toolchain:
            folders.append(f"{runtime.toolchain}/bin")
        if runtime.import_paths:
            root = self.visible_root(workspace)
            environment["PYTHONPATH"] = ":".join(f"{root}/{folder}" for folder in runtime.import_paths)
        return {**environment, "PATH": ":".join([*folders, self.visibility_in(workspace).path]), **runtime.variables}

    def start(
        self, argv: Sequence[str], workspace: Workspace, descriptors: Sequence[int] = ()
    ) -> subprocess.Popen[bytes]:
        """With its caps, but no limit on its time or output. `stop` ends it."""
        return subprocess.Popen(
            self.wrap(["/bin/sh", "-c", _capped(workspace.runtime), "sh", *argv], workspace),
            cwd=workspace.root,
            env=self.environment(workspace),
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            start_new_session=True,
            pass_fds=descriptors,
        )

    def run(self, argv: Sequence[str], workspace: Workspace, timeout: float) -> Completed:
        """Blocks, so call it from a thread. No more commands run at once than there are cores."""
        with self.free_cores:
            started = time.perf_counter()
            with self.start(argv, workspace) as process:
                assert process.stdout
                try:
                    contention = Contention(process.pid) if self.runs_as_child and can_measure() else None
                    done = self._collect(
                        process.stdout.fileno(), partial(_has_ended, process), workspace, started, timeout, contention
                    )
                finally:
                    self.stop(process)
        return replace(done, exit_code=process.returncode)

    def run_script(self, source: str, workspace: Workspace, timeout: float) -> Completed:
        """Call a Python script's main() in the sandbox: in a fork of a warm process, where this machine allows it."""
        runtime = workspace.runtime
        if runtime.python or runtime.prefix or not self._forks_work:
            python = str(runtime.python or self.python)
            if runtime.has_python:
                python = f"{self.visible_prefix(workspace)}/bin/python"
            if python == sys.executable:
                _leave_bytecode(source)
            return self.run([python, "-c", _WITHOUT_WORKSPACE, source], workspace, timeout)
        with self.free_cores:
            return self._fork(source, workspace, timeout)

    @cached_property
    def _forks_work(self) -> bool:
        """Some security policies let bubblewrap make namespaces, but no other program join them."""
        with contextlib.closing(Workspace()) as workspace, contextlib.suppress(OSError):
            probe = "import os\nmain = lambda: os.write(1, b'ok')"
            return (
                self.may_fork and bool(self.confinement(workspace)) and self._fork(probe, workspace, 30).output == "ok"
            )
        return False

    def _fork(self, source: str, workspace: Workspace, timeout: float) -> Completed:
        # Unconfined, the server can leave bytecode behind, which speeds up the model's own pytest runs too.
        server = fork_server(source, _WRITING_BYTECODE)
        request = {"root": self.visible_root(workspace), "environment": self.environment(workspace)}
        with server.fork(
            {**request, **self.confinement(workspace), "limits": _limits(workspace.runtime), "niceness": NICENESS}
        ) as fork:
            return self._collect(fork.output, fork.has_ended, workspace, time.perf_counter(), timeout)

    def _collect(
        self,
        pipe: int,
        has_ended: Callable[[float], bool],
        workspace: Workspace,
        started: float,
        timeout: float,
        contention: Contention | None = None,
    ) -> Completed:
        output, clock = bytearray(), _AwakeClock(started)
        timed_out = ended = disk_was_full = False
        with selectors.DefaultSelector() as selector:
            selector.register(pipe, selectors.EVENT_READ)
            while len(output) <= OUTPUT_BYTES:
                clock.tick()
                if contention:
                    contention.sample()
                disk_was_full = disk_was_full or shutil.disk_usage(workspace.root).free < LEAST_FREE_BYTES
                if self.is_closed or clock.seconds > timeout:
                    timed_out = True
                    break
                readable = selector.select(0 if ended else 0.05)
                data = os.read(pipe, 2**16) if readable else b""
                if data:
                    output += data
                elif ended:  # not at the end of the pipe, which a background child may hold open for ever
                    break
                else:
                    ended = has_ended(0.05 if readable else 0)
        clock.tick()
        return Completed(
            exit_code=None,
            output=output.decode(errors="replace"),
            seconds=clock.seconds,
            timed_out=timed_out,
            flooded=len(output) > OUTPUT_BYTES,
            disk_was_full=disk_was_full,
            was_suspended=clock.was_suspended,
            contention_seconds=min(contention.seconds, clock.seconds) if contention else None,
        )


@cache
def _leave_bytecode(source: str) -> None:
    """As a fork server would. uv installs no bytecode and commands write none, so each would compile pytest again."""
    warm_up = "import sys; __name__ = 'warming'; warm_up = lambda: None; exec(sys.argv.pop()); warm_up()"
    subprocess.run([sys.executable, "-P", "-c", warm_up, source], cwd="/", env=_WRITING_BYTECODE, capture_output=True)


def _limits(runtime: Runtime) -> dict[str, int]:
    """Memory is capped by what a process can write. Node, Go and Java reserve far more address space than they use."""
    file_bytes = MAX_DOWNLOAD_BYTES if runtime.downloads else MAX_FILE_BYTES
    return {"RLIMIT_DATA": int(runtime.memory_gb * 2**30), "RLIMIT_FSIZE": file_bytes, "RLIMIT_CORE": 0}


def _capped(runtime: Runtime) -> str:
    """The same limits for a shell, which counts file size in blocks of 512 bytes. One that is already lower stays."""
    limits = _limits(runtime)
    ulimits = f"ulimit -d {limits['RLIMIT_DATA'] // 1024}; ulimit -f {limits['RLIMIT_FSIZE'] // 512}; ulimit -c 0"
    return f'{{ {ulimits}; }} 2>/dev/null; exec nice -n {NICENESS} "$@"'


class _AwakeClock:
    """Counts only the time in which the harness was running, so that suspending it times no command out."""

    def __init__(self, started: float) -> None:
        self.seconds = 0.0
        self.was_suspended = False
        self._last = started

    def tick(self) -> None:
        now = time.perf_counter()
        if now - self._last > SUSPENDED_SECONDS:
            self.was_suspended = True
        else:
            self.seconds += now - self._last
        self._last = now


def ask_to_stop(process: subprocess.Popen[bytes]) -> None:
    process.terminate()
    with contextlib.suppress(subprocess.TimeoutExpired):
        process.wait(5)


def _has_ended(process: subprocess.Popen[bytes], wait_seconds: float) -> bool:
    with contextlib.suppress(subprocess.TimeoutExpired):
        process.wait(wait_seconds)
    return process.returncode is not None
