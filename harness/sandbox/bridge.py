"""An address inside the sandbox at which the harness listens."""

import os
import socket
import sys
from pathlib import Path

from harness.sandbox.visibility import interpreter_links

PORT = 41414
# It makes a listening socket on the sandbox's own loopback and hands it out, so that no forwarder delays the bytes.
_HAND_OUT = f"""
import os, signal, socket, sys
with socket.create_server(("127.0.0.1", {PORT})) as listener, socket.socket(fileno=int(sys.argv[1])) as harness:
    socket.send_fds(harness, [b"."], [listener.fileno()])
for ignored_by_python in (signal.SIGPIPE, signal.SIGXFSZ):
    signal.signal(ignored_by_python, signal.SIG_DFL)
os.execv(sys.argv[2], sys.argv[2:])
"""


class Bridge:
    """For a command that shares this machine's network."""

    is_private = False
    """Whether only the command can reach the address."""
    readable: tuple[Path, ...] = ()
    descriptors: tuple[int, ...] = ()
    """Those that the command must inherit."""

    def __init__(self) -> None:
        self._socket = socket.create_server(("127.0.0.1", 0))
        self.port: int = self._socket.getsockname()[1]

    def wrap(self, argv: list[str]) -> list[str]:
        return argv

    def listener(self) -> socket.socket | None:
        """None if the command has not got that far."""
        return self._socket.dup()

    def close(self) -> None:
        self._socket.close()


class NamespaceBridge(Bridge):
    """For a command with a network namespace of its own."""

    is_private = True

    def __init__(self) -> None:
        self._socket, self._inner = socket.socketpair()
        self._socket.setblocking(False)
        self._python = Path(os.path.realpath(sys.executable))
        self.port, self.descriptors = PORT, (self._inner.fileno(),)
        self.readable = (Path(sys.base_prefix), *interpreter_links(self._python))

    def wrap(self, argv: list[str]) -> list[str]:
        return [str(self._python), "-I", "-S", "-c", _HAND_OUT, str(self._inner.fileno()), *argv]

    def listener(self) -> socket.socket | None:
        try:
            _, descriptors, _, _ = socket.recv_fds(self._socket, 1, 1)
        except BlockingIOError:
            return None
        os.set_inheritable(descriptors[0], False)
        return socket.socket(fileno=descriptors[0])

    def close(self) -> None:
        self._socket.close()
        self._inner.close()
