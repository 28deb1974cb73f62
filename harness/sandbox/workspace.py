"""The folders that one episode may write."""

import tempfile
from collections.abc import Sequence
from pathlib import Path

from harness.temporary import TemporaryFolder, unlock_tree


class Workspace:
    def __init__(self, python: Path | None = None, import_paths: Sequence[str] = ()) -> None:
        self.python, self.import_paths = python, import_paths
        self._folder = TemporaryFolder()
        self.root = self._folder.path / "workspace"
        self.scratch = self._folder.path / "tmp"
        self.root.mkdir()
        self.scratch.mkdir()

    def unlock(self) -> None:
        unlock_tree(self._folder.path)

    def renew_scratch(self) -> None:
        """Leave behind whatever earlier commands put in their home and temporary folder."""
        self.scratch = Path(tempfile.mkdtemp(prefix="tmp-", dir=self._folder.path))

    def close(self) -> None:
        self._folder.close()
