"""What a sandboxed command may read: the system, the interpreter, and nothing else."""

import os
import sys
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from harness.bundled import bundled

_SYSTEM = ("/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64", "/nix/store")
# Never all of /etc, where people keep keys.
_ETC = ("alternatives", "ld.so.cache", "localtime", "passwd", "group", "nsswitch.conf", "hosts", "mime.types")
_ETC_PATTERNS = ("python3*", "java-*", "ssl/openssl.cnf")


@dataclass(frozen=True)
class Visibility:
    asked_hidden: tuple[Path, ...]
    extra: tuple[Path, ...]
    """Folders that the user shows. Each one's bin joins PATH."""
    interpreters: tuple[Path, ...]
    """These are only shown."""
    shows_own_python: bool = True

    def with_interpreters(self, paths: Iterable[Path], *, shows_own_python: bool) -> "Visibility":
        return replace(self, interpreters=(*self.interpreters, *paths), shows_own_python=shows_own_python)

    @cached_property
    def readable(self) -> tuple[Path, ...]:
        etc = [Path("/etc", name) for name in _ETC]
        etc += [path for pattern in _ETC_PATTERNS for path in Path("/etc").glob(pattern)]
        wanted = {*map(Path, _SYSTEM), *etc, *self.extra, *self.interpreters}
        if self.shows_own_python:
            wanted.update(map(Path, (sys.prefix, sys.base_prefix, sys.exec_prefix, sys.base_exec_prefix)))
            wanted.update(_own_packages(), interpreter_links(Path(sys.executable)))
        return tuple(sorted({form for path in wanted if path.exists() for form in (path, path.resolve())}))

    @cached_property
    def hidden(self) -> tuple[Path, ...]:
        """Files and folders inside readable ones, with symlinks resolved."""
        # An installed package keeps the built-in solutions inside the interpreter's environment, and container images
        # keep the project, with its .env and .git, in /usr/src.
        wanted = {*self.asked_hidden, bundled("tasks"), Path("/usr/src"), Path.home()}
        if not self.shows_own_python:  # they may hold a later version of the project, with the solution in it
            wanted.update(_own_packages())
        secret, readable = {path.resolve() for path in wanted if path.exists()}, set(self.readable)
        return tuple(sorted({path for path in secret if readable.intersection(path.parents)} - readable))

    @cached_property
    def path(self) -> str:
        """The PATH variable."""
        own = [str(Path(sys.executable).parent)] if self.shows_own_python else []
        extra = [str(folder / "bin") for folder in self.extra if (folder / "bin").is_dir()]
        return ":".join([*own, *extra, "/usr/local/bin", "/usr/bin", "/bin"])


def _own_packages() -> set[Path]:
    """`uv run --with` and its like spread one environment over several folders."""
    return {Path(entry) for entry in sys.path if Path(entry).name in ("site-packages", "dist-packages")}


def interpreter_links(executable: Path) -> list[Path]:
    """Each step from a virtual environment's `python` to the real program."""
    steps = [executable]
    while steps[-1].is_symlink() and len(steps) < 20:
        steps.append(Path(os.path.normpath(steps[-1].parent / os.readlink(steps[-1]))))
    return steps
