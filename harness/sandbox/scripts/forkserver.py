"""Load a script once, then fork into a sandbox for each request and call its main() there.

    python -P forkserver.py SOCKET SOURCE

It is started with a clean environment and is told of nothing but workspaces, so a fork inherits no key and no task.
Like landlock_exec.py, it imports nothing from the harness.
"""

import contextlib
import ctypes
import fcntl
import gc
import json
import os
import resource
import runpy
import socket
import subprocess
import sys
import tempfile
import traceback
from collections.abc import Callable
from functools import partial
from typing import Any, NoReturn

_NS_GET_USERNS = 0xB701
_PR_CAPBSET_DROP = 24

landlock_exec = runpy.run_path(os.path.join(os.path.dirname(__file__), "landlock_exec.py"))
_libc = ctypes.CDLL(None, use_errno=True)


def _enter_bubblewrap(argv: list[str]) -> None:
    """Have bubblewrap start an idle shell, and join its namespaces. Returns in a process inside them."""
    info_out, info_in = os.pipe()
    idle = ["--info-fd", str(info_in), "--", "/bin/sh", "-c", "echo; read never"]
    shell = subprocess.Popen([*argv, *idle], stdin=subprocess.PIPE, stdout=subprocess.PIPE, pass_fds=[info_in])
    os.close(info_in)
    with open(info_out) as info:
        pid = json.load(info)["child-pid"]
    if not shell.stdout or not shell.stdout.readline():
        raise OSError("bubblewrap did not start")
    spaces = [os.open(f"/proc/{pid}/ns/{name}", os.O_RDONLY) for name in ("mnt", "net", "ipc", "uts", "pid", "user")]
    # The first five belong to an outer user namespace, and only from there can they be joined.
    user = os.stat("/proc/self/ns/user").st_ino
    for space in (fcntl.ioctl(spaces[0], _NS_GET_USERNS), *spaces):
        is_user = space not in spaces[:-1]
        if not is_user or os.fstat(space).st_ino != user:
            landlock_exec["call"](_libc.setns, space, 0)
            user = os.fstat(space).st_ino if is_user else user
    for capability in range(64):
        _libc.prctl(_PR_CAPBSET_DROP, ctypes.c_long(capability), 0, 0, 0)
    landlock_exec["drop_privileges"]()
    if child := os.fork():  # only a child lands in the new process namespace
        os.waitpid(child, 0)
        os._exit(0)


def _work(request: dict[str, Any], main: Callable[[], None]) -> NoReturn:
    try:
        if "bubblewrap" in request:
            _enter_bubblewrap(request["bubblewrap"])
        else:
            landlock_exec["confine"](request["landlock"])
        os.closerange(3, 2**16)
        os.setsid()
        os.chdir(request["root"])
        os.nice(request["niceness"])
        for name, limit in request["limits"].items():
            with contextlib.suppress(ValueError):  # it is lower already
                resource.setrlimit(getattr(resource, name), (limit, limit))
        os.environ.clear()
        os.environ.update(request["environment"])
        sys.dont_write_bytecode, tempfile.tempdir = True, None
        main()
    except BaseException:
        traceback.print_exc()
    os._exit(1)


def serve(channel: socket.socket, source: str) -> None:
    script: dict[str, Any] = {"__name__": "forked"}
    exec(compile(source, "<string>", "exec"), script)
    script.get("warm_up", lambda: None)()
    sys.stdout.flush()
    gc.freeze()  # or the collector would make each fork copy the whole heap
    while True:
        message, fds, _, _ = socket.recv_fds(channel, 2**20, 1)
        if not message:
            return
        with contextlib.suppress(ChildProcessError):
            while os.waitpid(-1, os.WNOHANG)[0]:
                pass
        if (pid := os.fork()) == 0:
            channel.close()
            os.dup2(fds[0], 1)
            os.dup2(fds[0], 2)
            os._exit(landlock_exec["supervise"](partial(_work, json.loads(message), script["main"])))
        handle = os.pidfd_open(pid)
        socket.send_fds(channel, [b"."], [handle])
        os.close(handle)
        os.close(fds[0])


if __name__ == "__main__":
    serve(socket.socket(fileno=int(sys.argv[1])), sys.argv[2])
