"""A private copy of each task, so that an edit or a `git pull` during a run changes nothing that is measured."""

import os
import shutil
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import replace
from pathlib import Path

from harness.errors import UsageError
from harness.suite.task import PARTS, Task, load_task
from harness.suite.trees import files_in
from harness.temporary import TemporaryFolder


@contextmanager
def snapshots(tasks: Sequence[Task]) -> Iterator[list[Task]]:
    with closing(TemporaryFolder()) as temporary:
        copier = _Copier()
        try:
            for task in tasks:
                copier.copy_task(task.folder, temporary.path / task.name)
        except OSError as error:
            raise UsageError(
                f"{error.filename}: cannot be copied ({error.strerror}). Check its permissions, and the room in TMPDIR."
            ) from None
        yield [replace(load_task(temporary.path / task.name), folder=task.folder) for task in tasks]


class _Copier:
    """Files that are hard links to one another, as in mined tasks, stay so in the copy."""

    def __init__(self) -> None:
        self._copies: dict[tuple[int, int], Path] = {}

    def copy_task(self, folder: Path, target: Path) -> None:
        target.mkdir()
        for part in PARTS:
            if (folder / part).is_dir():
                (target / part).mkdir()
                for name, path in files_in(folder / part).items():
                    self._copy_file(path, target / part / name)
            elif (folder / part).is_file():
                shutil.copyfile(folder / part, target / part)

    def _copy_file(self, source: Path, target: Path) -> None:
        target.parent.mkdir(parents=True, exist_ok=True)
        stat = source.lstat()
        first = self._copies.setdefault((stat.st_dev, stat.st_ino), target)
        if source.is_symlink():
            target.symlink_to(os.readlink(source))
        elif first != target:
            os.link(first, target)
        else:
            shutil.copyfile(source, target)
            target.chmod(0o755 if stat.st_mode & 0o100 else 0o644)
