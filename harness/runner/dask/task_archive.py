"""A task packed to travel to another machine."""

import io
import tarfile
from dataclasses import dataclass, replace
from pathlib import Path

from harness.errors import UsageError
from harness.suite.task import PARTS, Task, load_task


@dataclass(frozen=True)
class TaskArchive:
    name: str
    hash: str
    python: str | None
    """An interpreter cannot travel, so it must be at the same path on the other machine."""
    archive: bytes

    @classmethod
    def of(cls, task: Task) -> "TaskArchive":
        with tarfile.open(fileobj=(buffer := io.BytesIO()), mode="w:gz", compresslevel=1) as archive:
            for part in PARTS:
                if (path := task.contents / part).exists():
                    archive.add(path.resolve(), part)
        return cls(task.name, task.info.hash, str(task.python) if task.python else None, buffer.getvalue())

    def unpack(self, parent: Path) -> Task:
        with tarfile.open(fileobj=io.BytesIO(self.archive)) as archive:
            archive.extractall(parent / self.name, filter="tar")
        task = load_task(parent / self.name)
        verify = task.settings.verify.model_copy(update={"python": self.python})
        task = replace(task, settings=task.settings.model_copy(update={"verify": verify}))
        if task.info.hash != self.hash:
            raise UsageError(f"The task `{self.name}` changed on its way here. Leave its files alone during a run.")
        return task
