"""An episode's workspace: making it from a task, changing it, and finding what was changed."""

import os
import stat
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path

from harness.sandbox import Layers, Runtime, Sandbox, Workspace
from harness.suite import LITTER, Environment, Fix, Task, content, files_in, walk
from harness.verify.copies import copy_tree, fill_with_copy, stamp


def new_workspace(task: Task, sandbox: Sandbox) -> Workspace:
    """A large one is an overlay on the task's files where the sandbox has overlays, and otherwise a copy."""
    lower = task.workspace.folder if task.is_large and sandbox.has_overlays else None
    workspace = Workspace(_runtime(task), lower)
    with ExitStack() as on_failure:
        on_failure.callback(workspace.close)
        if not task.is_large:
            apply_fix(Fix(files_in(task.workspace.folder)), workspace)
        elif not lower:
            fill_with_copy(workspace, task.workspace.folder, sandbox)
        if task.environment and task.environment.built_in:
            _relocate(task.environment, workspace)
        on_failure.pop_all()
    return workspace


def copy_of(task: Task, workspace: Workspace, sandbox: Sandbox) -> Workspace:
    """It costs what a new workspace does, plus the changes."""
    workspace.unlock()
    copy = new_workspace(task, sandbox)
    with ExitStack() as on_failure:
        on_failure.callback(copy.close)
        apply_fix(changed_files(task, workspace), copy)
        for name, entry in walk(workspace.root):
            if entry.name not in LITTER and entry.is_dir(follow_symlinks=False) and not copy.files.find(name):
                copy.files.make_folder(name)
        on_failure.pop_all()
    return copy


def _runtime(task: Task) -> Runtime:
    settings, built = task.settings, task.environment
    runtime = Runtime(
        python=task.python,
        import_paths=tuple(settings.verify.import_paths),
        variables=settings.environment.env,
        memory_gb=settings.environment.memory_gb,
    )
    if not built:
        return runtime
    return replace(
        runtime, prefix=built.prefix, has_python=built.has_python, toolchain=built.toolchain, readable=built.readable
    )


def _relocate(built: Environment, workspace: Workspace) -> None:
    """With no fixed paths, each episode gets a copy of the environment that names the episode's own folders."""
    assert built.prefix
    copy_tree(built.prefix, workspace.folder / "env")
    workspace.runtime = replace(workspace.runtime, prefix=workspace.folder / "env")
    old, new = os.fsencode(str(built.built_in)), os.fsencode(workspace.folder)
    for path in (workspace.folder / name for name in built.relocated):
        if path.is_symlink():
            target = os.fsencode(os.readlink(path)).replace(old, new)
            path.unlink()
            path.symlink_to(os.fsdecode(target))
        else:
            path.write_bytes(path.read_bytes().replace(old, new))
            workspace.relocated[path] = path.read_bytes()


def apply_fix(fix: Fix, workspace: Workspace) -> None:
    for name in fix.deletes:
        workspace.files.remove(name)
    for name, source in fix.files.items():
        workspace.files.put(name, source)


def changed_files(task: Task, workspace: Workspace) -> Fix:
    """How the workspace differs from the task's. On an overlay, the cost depends only on how much was changed."""
    files, deletes = {}, []
    for name in sorted(_touched_in_overlay(task, workspace) if workspace.files.lower else _touched(task, workspace)):
        old, new = task.workspace.get(name), workspace.files.find(name)
        if new is None or not (new.is_symlink() or new.is_file()):
            if old:
                deletes.append(name)
        elif not _is_same(old, new) and (new not in workspace.relocated or workspace.relocated[new] != content(new)):
            files[name] = new
    return Fix(files, tuple(deletes))


def _touched_in_overlay(task: Task, workspace: Workspace) -> set[str]:
    names: set[str] = set()
    lower = Layers(task.workspace.folder)
    for name, entry in walk(workspace.root):
        is_merged_folder = entry.is_dir(follow_symlinks=False) and len(workspace.files.stack(name)) == 2
        if entry.name not in LITTER and not is_merged_folder:  # it hides whatever the task had there
            names.update([name], lower.files(name, LITTER))
    return names


def _touched(task: Task, workspace: Workspace) -> set[str]:
    stamps = workspace.stamps or dict.fromkeys(task.workspace)
    now = {name: entry for name, entry in walk(workspace.root) if entry.name not in LITTER}
    gone = {name for name in stamps.keys() - now.keys() if LITTER.isdisjoint(name.split("/"))}
    return gone | {
        name
        for name, entry in now.items()
        if (name in stamps or not entry.is_dir(follow_symlinks=False))
        and stamps.get(name) != stamp(entry.stat(follow_symlinks=False))
    }


def _is_same(old: Path | None, new: Path) -> bool:
    if old is None:
        return False
    before, after = old.lstat(), new.lstat()
    is_alike = before.st_size == after.st_size and not (before.st_mode ^ after.st_mode) & stat.S_IXUSR
    return is_alike and content(old) == content(new)
