"""Building a task's environment: its commit, its interpreters and its dependencies. Each is built once, and cached."""

from harness.environments.build import build_task, discard_environments, environment_key, is_built
from harness.environments.cache import cache_folder, cache_in_use, cache_key, cache_root, clean_cache
from harness.environments.errors import BuildError
from harness.environments.programs import installed_node_version, require_programs
from harness.environments.source import pack_commit, unpack_commit

__all__ = [
    "BuildError",
    "build_task",
    "cache_folder",
    "cache_in_use",
    "cache_key",
    "cache_root",
    "clean_cache",
    "discard_environments",
    "environment_key",
    "installed_node_version",
    "is_built",
    "pack_commit",
    "require_programs",
    "unpack_commit",
]
