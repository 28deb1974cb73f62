"""Running a task's `setup` in the sandbox, once, and keeping the result."""

import hashlib
import json
import os
import platform
import re
import shlex
import shutil
from collections.abc import Iterable
from contextlib import closing
from dataclasses import replace
from functools import partial
from pathlib import Path

from harness.environments import source, storage
from harness.environments.cache import atomic_folder, cache_folder, cache_key, locked, unfinished_folder
from harness.environments.errors import BuildError, retry_downloads
from harness.environments.indexes import copy_index_settings, index_files, index_variables
from harness.environments.programs import Programs, find_programs, require_programs
from harness.environments.toolchains import install_toolchain
from harness.errors import UsageError
from harness.sandbox import Layers, Runtime, Sandbox, Workspace
from harness.suite import Environment, Fix, Task, content, files_in, read_patch
from harness.temporary import remove_tree, unlock_tree
from harness.text import excerpt

FORMAT = 1
"""Part of every key. Raise it when a build's result changes."""
LEAST_BUILD_MEMORY_GB = 8
_RELOCATED = "relocated.json"
"""Lists the files that hold the build's own path. It is written last, so it also marks a build as whole."""
_COMPILE = "python -m compileall -q -x '/(tests?|docs?|examples?|node_modules)/' $VIRTUAL_ENV/lib $PWD || true"
_ENSURE_PYTEST = "python -I -c 'import pytest' 2>/dev/null || uv pip install --no-config pytest"


def build_task(task: Task, sandbox: Sandbox) -> Task:
    """The task with its environment, from the cache if it is there. Blocks, and is safe to call from any thread."""
    if not task.needs_building:
        return task
    require_programs([task])
    programs = find_programs(task)
    folder = cache_folder("environments") / _key(task, programs, sandbox)
    toolchain = install_toolchain(programs.conda_packages)
    with locked(folder.name):
        if not (folder / _RELOCATED).exists():
            with atomic_folder(folder) as unfinished:
                _build(task, programs, toolchain, unfinished, sandbox)
    environment = Environment(folder.name, folder / "workspace")
    if task.settings.environment.needs_building:
        environment = replace(
            environment,
            prefix=folder / "env",
            has_python=programs.has_python,
            toolchain=toolchain,
            readable=_readable(programs, toolchain),
            built_in=None if sandbox.has_fixed_paths else unfinished_folder(folder),
            relocated=tuple(json.loads((folder / _RELOCATED).read_bytes())),
        )
    patched = {name: _patched(patch, environment) for name, patch in task.patches.items()}
    return replace(task, environment=environment, patched=patched)


def environment_key(task: Task, sandbox: Sandbox) -> str:
    return _key(task, find_programs(task), sandbox)


def is_built(task: Task, sandbox: Sandbox) -> bool:
    return (cache_folder("environments") / environment_key(task, sandbox)).is_dir()


def discard_environments(keys: Iterable[str]) -> None:
    """For tasks that were built and then not kept. One that is needed after all is built again."""
    for key in keys:
        with locked(key):
            (cache_folder("environments") / key / _RELOCATED).unlink(missing_ok=True)
            for folder in (cache_folder("environments") / key, *cache_folder("patches").glob(f"{key}-*")):
                remove_tree(folder)
    storage.remove_unshared_files()


def _key(task: Task, programs: Programs, sandbox: Sandbox) -> str:
    settings = task.settings
    files: object = settings.source.commit if settings.source else _file_digests(task)
    if not settings.environment.needs_building:
        return cache_key(FORMAT, files)
    recipe = _steps(task, programs), settings.environment.env, sorted(programs.conda_packages)
    # An environment records where its programs were, and without fixed paths where the cache was.
    machine = platform.machine(), programs.python, programs.links, programs.versions, cache_folder("toolchains")
    return cache_key(FORMAT, files, recipe, machine, sandbox.has_fixed_paths)


def _file_digests(task: Task) -> list[tuple[str, int, str]]:
    return [
        (name, path.lstat().st_mode & 0o100, hashlib.sha256(content(path)).hexdigest())
        for name, path in task.workspace.items()
    ]


def _readable(programs: Programs, toolchain: Path | None) -> tuple[Path, ...]:
    return (*programs.readable, toolchain) if toolchain else tuple(programs.readable)


def _steps(task: Task, programs: Programs) -> list[str]:
    steps = list(task.settings.environment.setup)
    if programs.has_python and not task.settings.verify.command:
        steps.append(_ENSURE_PYTEST)
    return steps


def _build(task: Task, programs: Programs, toolchain: Path | None, folder: Path, sandbox: Sandbox) -> None:
    root = folder / "workspace"
    root.mkdir()
    if not task.settings.source:
        for name, path in task.workspace.items():
            Layers(root).put(name, path)
    source.check_out(task, root)
    relocated = []
    if task.settings.environment.needs_building:
        # The harness runs git here afterwards, so it uses a .git that `setup` could not write a hook into.
        shutil.copytree(root / ".git", folder / "git")
        _set_up(task, programs, toolchain, folder, sandbox)
        Layers(root).remove(".git")
        (folder / "git").rename(root / ".git")
        if not sandbox.has_fixed_paths:
            relocated = storage.files_naming_folder(folder)
    storage.reset_times(folder)
    storage.share_files(folder)
    source.commit_setup(root)
    (folder / _RELOCATED).write_text(json.dumps(relocated))


def _set_up(task: Task, programs: Programs, toolchain: Path | None, folder: Path, sandbox: Sandbox) -> None:
    settings = task.settings.environment
    if not sandbox.can_build:
        raise UsageError(
            f"{task.folder}: an [environment] cannot be built or used inside a sandbox command of your own. Use "
            "bubblewrap or Landlock, or install the dependencies in your image and remove [environment]."
        )
    runtime = Runtime(
        prefix=folder / "env",
        has_python=programs.has_python,
        toolchain=toolchain,
        readable=(*_readable(programs, toolchain), *index_files()),
        variables=index_variables() | settings.env,
        memory_gb=max(settings.memory_gb, LEAST_BUILD_MEMORY_GB),
        downloads=cache_folder("downloads"),
    )
    (folder / "env").mkdir()
    with closing(Workspace(runtime, root=folder / "workspace")) as workspace:
        copy_index_settings(workspace.scratch)
        run = partial(_run_step, workspace=workspace, sandbox=sandbox, timeout=settings.setup_timeout_seconds)
        if programs.has_python:
            retry_downloads(partial(run, _venv_command(programs, toolchain, settings.setup)))
        (folder / "env/tools").mkdir()
        for name, path in programs.links.items():
            os.symlink(path, folder / "env/tools" / name)
        for step in _steps(task, programs):
            retry_downloads(partial(run, step))
        unlock_tree(folder)
        storage.remove_bytecode(folder)
        if programs.has_python:  # or every episode would compile it all again
            storage.reset_times(folder)
            run(_COMPILE)


def _venv_command(programs: Programs, toolchain: Path | None, setup: list[str]) -> str:
    words = [str(programs.links["uv"]), "venv", "--quiet", "--no-project", "--allow-existing"]
    words += ["--python", str(programs.python or f"{toolchain}/bin/python")]
    if any(not package.startswith(("python=", "nodejs=")) for package in programs.conda_packages):
        words.append("--system-site-packages")
    if any(re.search(r"(?<!uv )\bpip3?\b", command) for command in setup):
        words.append("--seed")
    return f'cd "$HOME" && {shlex.join(words)} "$VIRTUAL_ENV"'  # away from the project's own settings for uv


def _run_step(command: str, workspace: Workspace, sandbox: Sandbox, timeout: float) -> None:
    done = sandbox.run([sandbox.shell, "-e", "-c", command], workspace, timeout)
    if done.timed_out:
        cause = f"`{excerpt(command, 200)}` was stopped after {timeout:g} seconds. Raise `setup_timeout_seconds`."
        raise BuildError(cause, done.output)
    if done.exit_code:
        raise BuildError(f"`{excerpt(command, 200)}` failed, with exit code {done.exit_code}.", done.output)


def _patched(patch: Path, environment: Environment) -> Fix:
    data = read_patch(patch)
    folder = cache_folder("patches") / f"{environment.key}-{hashlib.sha256(data).hexdigest()[:24]}"
    with locked(folder.name):
        if not folder.is_dir():
            with atomic_folder(folder) as unfinished:
                try:
                    deletes = source.apply_patch(data, environment.workspace, unfinished / "files")
                except BuildError as error:
                    cause = f"{patch.name} does not apply to the task's commit. Make it again with `git diff --binary`."
                    raise BuildError(cause, error.output) from None
                (unfinished / "deletes.json").write_text(json.dumps(deletes))
    return Fix(files_in(folder / "files"), tuple(json.loads((folder / "deletes.json").read_bytes())))
