"""A task packed to travel to another machine."""

import io
import tarfile
from dataclasses import dataclass, replace
from pathlib import Path

from harness.environments import pack_commit, unpack_commit
from harness.errors import UsageError
from harness.suite.task import PARTS, Task, load_task


@dataclass(frozen=True)
class TaskArchive:
    name: str
    hash: str
    python: str | None
    """An interpreter cannot travel, so it must be at the same path on the other machine."""
    archive: bytes
    commit: bytes | None
    """A [source] in a local repository travels as a git pack. A worker fetches one that has a URL."""

    @classmethod
    def of(cls, task: Task) -> "TaskArchive":
        with tarfile.open(fileobj=(buffer := io.BytesIO()), mode="w:gz", compresslevel=1) as archive:
            for part in PARTS:
                if (path := task.contents / part).exists():
                    archive.add(path.resolve(), part)
        commit = pack_commit(task) if task.local_repository else None
        return cls(task.name, task.info.hash, str(task.python) if task.python else None, buffer.getvalue(), commit)

    def unpack(self, parent: Path) -> Task:
        with tarfile.open(fileobj=io.BytesIO(self.archive)) as archive:
            archive.extractall(parent / self.name, filter="tar")
        task = load_task(parent / self.name)
        verify = task.settings.verify.model_copy(update={"python": self.python})
        source = task.settings.source
        if source and self.commit:
            (task.folder / "source").mkdir(exist_ok=True)
            unpack_commit(self.commit, source.commit, task.folder / "source")
            source = source.model_copy(update={"repo": "source"})
        task = replace(task, settings=task.settings.model_copy(update={"verify": verify, "source": source}))
        if task.info.hash != self.hash:
            raise UsageError(f"The task `{self.name}` changed on its way here. Leave its files alone during a run.")
        return task
