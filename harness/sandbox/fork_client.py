"""The harness's end of a fork server, which spares each verification the start-up of Python and pytest."""

import contextlib
import json
import os
import select
import signal
import socket
import subprocess
import sys
import threading
import weakref
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

_SERVER = Path(__file__).parent / "scripts" / "forkserver.py"


class Fork:
    """A job that is under way. By the time that it has ended, so has everything that it started."""

    def __init__(self, output: int, handle: int) -> None:
        self.output, self._handle = output, handle

    def has_ended(self, wait_seconds: float) -> bool:
        poll = select.poll()
        poll.register(self._handle, select.POLLIN)
        return bool(poll.poll(wait_seconds * 1000))

    def stop(self) -> None:
        for signal_number in (signal.SIGTERM, signal.SIGKILL):
            with contextlib.suppress(ProcessLookupError):
                signal.pidfd_send_signal(self._handle, signal_number)
            if self.has_ended(5):
                break
        os.close(self._handle)


class ForkServer:
    def __init__(self, source: str, environment: Mapping[str, str]) -> None:
        self._lock = threading.Lock()
        self._channel, theirs = socket.socketpair(socket.AF_UNIX, socket.SOCK_SEQPACKET)
        with theirs:
            self.process = subprocess.Popen(
                [sys.executable, "-P", str(_SERVER), str(theirs.fileno()), source],
                cwd="/",
                env=environment,
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                pass_fds=[theirs.fileno()],
                start_new_session=True,
            )
        weakref.finalize(self, _shut_down, self._channel, self.process)

    @contextlib.contextmanager
    def fork(self, request: Mapping[str, Any]) -> Iterator[Fork]:
        reading, writing = os.pipe()
        with open(reading, "rb"):
            with self._lock, open(writing, "wb"):
                socket.send_fds(self._channel, [json.dumps(request).encode()], [writing])
                _, handles, _, _ = socket.recv_fds(self._channel, 1, 1, socket.MSG_CMSG_CLOEXEC)
            if not handles:
                raise OSError("the fork server has stopped")
            fork = Fork(reading, handles[0])
            try:
                yield fork
            finally:
                fork.stop()


def _shut_down(channel: socket.socket, process: subprocess.Popen[bytes]) -> None:
    process.kill()
    process.wait()
    channel.close()


_servers: dict[str, ForkServer] = {}
_starting = threading.Lock()


def fork_server(source: str, environment: Mapping[str, str]) -> ForkServer:
    """One for each script serves every sandbox, as each request says how to confine its fork."""
    with _starting:
        if source not in _servers or _servers[source].process.poll() is not None:
            _servers[source] = ForkServer(source, environment)
        return _servers[source]
