"""The folders that one episode may write, and what its commands run with."""

import copy
import os
import stat
import tempfile
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from harness.sandbox.layers import Layers
from harness.temporary import TemporaryFolder


@dataclass(frozen=True)
class Runtime:
    """What a task's commands get besides the workspace."""

    python: Path | None = None
    """An interpreter of the user's, in place of breakeven's."""
    import_paths: tuple[str, ...] = ()
    prefix: Path | None = None
    """A built environment: the folder that holds its `bin`. Commands can read it, and only a build can write it."""
    has_python: bool = False
    """Whether `prefix` is a virtual environment."""
    toolchain: Path | None = None
    """Programs from conda-forge."""
    readable: tuple[Path, ...] = ()
    """The interpreters and programs that `prefix` links to."""
    variables: Mapping[str, str] = field(default_factory=dict)
    memory_gb: float = 2
    downloads: Path | None = None
    """Set only for a build, which may use the network and write this folder."""

    @property
    def has_own_python(self) -> bool:
        return self.python is not None or self.has_python


class Workspace:
    def __init__(self, runtime: Runtime | None = None, lower: Path | None = None, root: Path | None = None) -> None:
        """With `lower`, commands see `root` as an overlay on that folder. A `root` that is given is left on closing."""
        self.runtime = runtime or Runtime()
        self._folder = TemporaryFolder()
        self.folder = self._folder.path
        self.root = root or self.folder / "workspace"
        self.scratch = self.folder / "tmp"
        self.home: Path | None = None
        """An outside agent's. Other commands have the scratch folder as their home."""
        self.files = Layers(self.root, lower)
        self.stamps: dict[str, tuple[int, int, int] | None] = {}
        """In a copy of a large workspace, each file's device, inode and change time, where they prove it untouched."""
        self.on_close: Callable[[Workspace], None] | None = None
        self.relocated: dict[Path, bytes] = {}
        """Files that were rewritten to name this workspace's folders, which is no change of a model's."""
        self.root.mkdir(exist_ok=True)
        self.scratch.mkdir()
        if lower:
            self.overlay_work.mkdir()

    @property
    def overlay_work(self) -> Path:
        """The kernel needs an empty folder beside an overlay's upper one."""
        return self.folder / "work"

    def unlock(self) -> None:
        """Undo any chmod by which a command shut the harness out. `chmod -R` would make every file look touched."""
        pending = [str(self.folder)]
        while pending:
            path = pending.pop()
            with suppress(OSError):
                mode = os.lstat(path).st_mode
                needed = 0o700 if stat.S_ISDIR(mode) else 0o600
                if mode & needed != needed and not stat.S_ISLNK(mode):
                    os.chmod(path, mode | needed)
                if stat.S_ISDIR(mode):
                    pending += [f"{path}/{name}" for name in os.listdir(path)]

    def for_agent(self, runtime: Runtime, home: Path) -> "Workspace":
        """The same folders, as an outside agent's process gets them. It needs no closing."""
        view = copy.copy(self)
        view.runtime, view.home = runtime, home
        return view

    def renew_scratch(self) -> None:
        """Leave behind whatever earlier commands put in their home and temporary folder."""
        self.scratch = Path(tempfile.mkdtemp(prefix="tmp-", dir=self.folder))

    def close(self) -> None:
        on_close, self.on_close = self.on_close, None
        if on_close:
            on_close(self)
        self._folder.close()
