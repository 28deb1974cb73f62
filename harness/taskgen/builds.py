"""The environments that are built for new tasks. Only those of the tasks that are kept stay in the cache."""

import threading

from harness.environments import build_task, discard_environments, environment_key, is_built, require_programs
from harness.sandbox import Sandbox
from harness.suite import Task


class Builds:
    def __init__(self, sandbox: Sandbox) -> None:
        self._sandbox = sandbox
        self._lock = threading.Lock()
        self._keys: dict[str, str] = {}
        """By the draft's name. Two changes with one parent may share an environment."""
        self._kept: set[str] = set()

    def build(self, task: Task) -> Task:
        if task.needs_building:
            require_programs([task])
            key = environment_key(task, self._sandbox)
            with self._lock:
                if key not in self._keys.values() and is_built(task, self._sandbox):
                    self._kept.add(key)  # it was there before, so another task needs it
                self._keys[task.name] = key
        return build_task(task, self._sandbox)

    def keep(self, name: str) -> None:
        with self._lock:
            if key := self._keys.pop(name, None):
                self._kept.add(key)

    def discard(self, name: str) -> None:
        with self._lock:
            key = self._keys.pop(name, None)
            if key and key not in self._kept and key not in self._keys.values():
                discard_environments([key])

    def close(self) -> None:
        for name in list(self._keys):
            self.discard(name)
