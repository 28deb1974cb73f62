"""The folders that one episode may write."""

import shutil
import subprocess
import tempfile
from collections.abc import Sequence
from pathlib import Path


class Workspace:
    def __init__(self, python: Path | None = None, import_paths: Sequence[str] = ()) -> None:
        self.python, self.import_paths = python, import_paths
        self._parent = Path(tempfile.mkdtemp(prefix="breakeven-")).resolve()
        self.root = self._parent / "workspace"
        self.scratch = self._parent / "tmp"
        self.root.mkdir()
        self.scratch.mkdir()

    def unlock(self) -> None:
        """Undo any chmod by which a command shut the harness out. `chmod -R` follows no links."""
        subprocess.run(["chmod", "-R", "u+rwX", self._parent], capture_output=True, check=False)

    def renew_scratch(self) -> None:
        """Leave behind whatever earlier commands put in their home and temporary folder."""
        self.scratch = Path(tempfile.mkdtemp(prefix="tmp-", dir=self._parent))

    def close(self) -> None:
        try:
            shutil.rmtree(self._parent)
        except (OSError, RecursionError):
            self.unlock()
            subprocess.run(["rm", "-rf", self._parent], capture_output=True, check=False)
