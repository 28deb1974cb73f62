"""What a sandboxed command may read: the system, the interpreter, and nothing else."""

import os
import sys
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from harness.bundled import bundled

_SYSTEM = ("/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64", "/nix/store")
# Never all of /etc, where people keep keys.
_ETC = ("alternatives", "ld.so.cache", "localtime", "passwd", "group", "nsswitch.conf", "hosts", "mime.types")
_ETC_PATTERNS = ("python3*", "java-*", "ssl/openssl.cnf")


@dataclass(frozen=True)
class Visibility:
    readable: tuple[Path, ...]
    hidden: tuple[Path, ...]
    """Files and folders inside readable ones, with symlinks resolved."""
    path: str
    """The PATH variable."""


def visibility_of(hidden: Iterable[Path], extra: Iterable[Path], interpreters: Iterable[Path]) -> Visibility:
    """Each extra folder's bin joins PATH. Other interpreters are only shown."""
    extra = list(extra)
    prefixes = {Path(prefix) for prefix in (sys.prefix, sys.base_prefix, sys.exec_prefix, sys.base_exec_prefix)}
    # `uv run --with` and its like spread one environment over several folders.
    packages = {Path(entry) for entry in sys.path if Path(entry).name in ("site-packages", "dist-packages")}
    etc = [Path("/etc", name) for name in _ETC] + [p for pattern in _ETC_PATTERNS for p in Path("/etc").glob(pattern)]
    wanted = {
        *map(Path, _SYSTEM),
        *etc,
        *prefixes,
        *packages,
        *interpreter_links(Path(sys.executable)),
        *extra,
        *interpreters,
    }
    readable = {form for path in wanted if path.exists() for form in (path, path.resolve())}
    # An installed package keeps the built-in solutions inside the interpreter's environment, and container images
    # keep the project, with its .env and .git, in /usr/src.
    secret = {path.resolve() for path in (*hidden, bundled("tasks"), Path("/usr/src"), Path.home()) if path.exists()}
    inside = {path for path in secret if any(parent in readable for parent in path.parents)} - readable
    folders = [*(str(path / "bin") for path in extra if (path / "bin").is_dir()), "/usr/local/bin", "/usr/bin", "/bin"]
    return Visibility(
        tuple(sorted(readable)), tuple(sorted(inside)), ":".join([str(Path(sys.executable).parent), *folders])
    )


def interpreter_links(executable: Path) -> list[Path]:
    """Each step from a virtual environment's `python` to the real program."""
    steps = [executable]
    while steps[-1].is_symlink() and len(steps) < 20:
        steps.append(Path(os.path.normpath(steps[-1].parent / os.readlink(steps[-1]))))
    return steps
