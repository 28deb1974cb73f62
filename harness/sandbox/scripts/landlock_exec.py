"""Run a command under Landlock and seccomp, then kill whatever it left running.

    python -I -S landlock_exec.py RULE... -- COMMAND...

A rule is a letter and a path: r to read and execute, l to list, w to do anything. A lone n allows the network.
This script starts once a command, so it imports little, and nothing from the harness.
"""

import ctypes
import os
import signal
import struct
import sys
from collections.abc import Callable

_CREATE_RULESET, _ADD_RULE, _RESTRICT_SELF = 444, 445, 446
_EXECUTE, _WRITE_FILE, _READ_FILE, _READ_DIR, _MAKE_CHAR, _MAKE_BLOCK, _TRUNCATE = 1, 2, 4, 8, 1 << 6, 1 << 11, 1 << 14
_PR_SET_PDEATHSIG, _PR_SET_SECCOMP, _PR_SET_CHILD_SUBREAPER, _PR_SET_NO_NEW_PRIVS = 1, 22, 36, 38
_DEVICES = ("/dev/null", "/dev/zero", "/dev/random", "/dev/urandom")
# The audit number of each processor, and its numbers for socket, io_uring_setup, add_key, request_key and keyctl.
_REFUSED_CALLS = {"x86_64": (0xC000003E, (41, 425, 248, 249, 250)), "aarch64": (0xC00000B7, (198, 425, 217, 218, 219))}

_libc = ctypes.CDLL(None, use_errno=True)


def call(function: Callable[..., int], *arguments: int | bytes | None) -> int:
    result = function(*(ctypes.c_long(value) if isinstance(value, int) else value for value in arguments))
    if result < 0:
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))
    return result


def _restrict_files(rules: list[str]) -> None:
    version = call(_libc.syscall, _CREATE_RULESET, None, 0, 1)
    if version < 3:  # before that, any file could be truncated
        raise OSError("Landlock needs Linux 6.2 or later")
    everything = (1 << 15) - 1
    scopes = 3 if version >= 6 else 0  # signals and abstract sockets
    ruleset = call(_libc.syscall, _CREATE_RULESET, struct.pack("QQQ", everything, 0, scopes), 24, 0)
    rights = {"r": _EXECUTE | _READ_FILE | _READ_DIR, "l": _READ_DIR, "w": everything & ~(_MAKE_CHAR | _MAKE_BLOCK)}
    for rule in (*rules, *("w" + device for device in _DEVICES)):
        if not os.path.exists(path := rule[1:]):
            continue
        allowed = rights[rule[0]]
        if not os.path.isdir(path):
            allowed &= _EXECUTE | _WRITE_FILE | _READ_FILE | _TRUNCATE
        handle = os.open(path, os.O_PATH)
        call(_libc.syscall, _ADD_RULE, ruleset, 1, struct.pack("=Qi", allowed, handle), 0)
        os.close(handle)
    call(_libc.syscall, _RESTRICT_SELF, ruleset, 0)
    os.close(ruleset)


def _refuse_sockets() -> None:
    """Landlock lets UDP and Unix sockets through, so seccomp refuses to make any socket."""
    if (machine := os.uname().machine) not in _REFUSED_CALLS:
        raise OSError(f"there is no seccomp filter for {machine}")
    audit, calls = _REFUSED_CALLS[machine]
    load, if_equal, if_at_least, give, allow, refuse = 0x20, 0x15, 0x35, 0x06, 0x7FFF0000, 0x00050000 | 13
    program = [(load, 0, 0, 4), (if_equal, 1, 0, audit), (give, 0, 0, refuse), (load, 0, 0, 0)]
    program += [(if_at_least, 0, 1, 0x40000000), (give, 0, 0, refuse)]  # the x32 numbering of the same calls
    for number in calls:
        program += [(if_equal, 0, 1, number), (give, 0, 0, refuse)]
    program.append((give, 0, 0, allow))
    code = ctypes.create_string_buffer(b"".join(struct.pack("HBBI", *step) for step in program))
    call(_libc.prctl, _PR_SET_SECCOMP, 2, struct.pack("HP", len(program), ctypes.addressof(code)), 0, 0)


def drop_privileges() -> None:
    call(_libc.prctl, _PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0)
    call(_libc.capset, struct.pack("Ii", 0x20080522, 0), bytes(24))  # root loses its powers


def confine(rules: list[str]) -> None:
    """For good, for this process and its descendants."""
    drop_privileges()
    _restrict_files([rule for rule in rules if rule != "n"])
    if "n" not in rules:
        _refuse_sockets()


def children(parent: int) -> list[int]:
    found = []
    for name in filter(str.isdigit, os.listdir("/proc")):
        try:
            with open(f"/proc/{name}/stat", "rb") as file:
                if int(file.read().rpartition(b")")[2].split()[1]) == parent:
                    found.append(int(name))
        except (OSError, IndexError):
            continue  # it has just ended
    return found


def _kill_descendants() -> None:
    # Orphans become children of this process, so killing children until there are none reaches every one.
    try:
        while True:
            if os.waitpid(-1, os.WNOHANG)[0] == 0:
                for child in children(os.getpid()):
                    os.kill(child, signal.SIGKILL)
    except ChildProcessError:
        return


def supervise(work: Callable[[], object]) -> int:
    """Do the work in a child, which must exec or exit, until it ends or SIGTERM comes. Returns its exit code."""
    awaited = {signal.SIGTERM, signal.SIGCHLD}
    signal.pthread_sigmask(signal.SIG_BLOCK, awaited)
    call(_libc.prctl, _PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
    call(_libc.prctl, _PR_SET_PDEATHSIG, signal.SIGTERM, 0, 0, 0)
    if (child := os.fork()) == 0:
        try:
            signal.pthread_sigmask(signal.SIG_UNBLOCK, awaited)
            work()
        except OSError as error:
            print(error, file=sys.stderr, flush=True)
        finally:
            os._exit(126)
    code = -signal.SIGKILL.value
    while signal.sigwait(awaited) == signal.SIGCHLD:
        ended, status = os.waitpid(child, os.WNOHANG)
        if ended:
            code = os.waitstatus_to_exitcode(status)
            break
    _kill_descendants()
    return code if code >= 0 else 128 - code


def _main() -> None:
    split = sys.argv.index("--")
    confine(sys.argv[1:split])
    for ignored_by_python in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(ignored_by_python, signal.SIG_DFL)
    os.execv(sys.argv[split + 1], sys.argv[split + 1 :])


if __name__ == "__main__":
    os._exit(supervise(_main))
