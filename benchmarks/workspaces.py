"""What a large repository costs an episode. It is CPU time, children included, which a busy machine moves less."""

import copy
import os
import random
import resource
import shutil
import statistics
import subprocess
import tempfile
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from functools import partial
from pathlib import Path

from harness.config import RunSettings
from harness.environments import build_task
from harness.sandbox import Sandbox, open_sandbox
from harness.suite import Task, load_task, snapshots
from harness.tools.files import Files
from harness.tools.patch import apply_patch
from harness.verify import new_workspace
from harness.verify.diff import changes
from harness.verify.findings import install_watcher
from harness.verify.install import install_tests
from harness.verify.workspaces import changed_files

SMALL, LARGE = 1000, 6000
"""Files. Even the small repository has more names than one answer of list_files can hold."""
FILE_BYTES = 10_834
REPEATS = 5
EDITED = "src/package_0/part_0/module_0.py"
PATTERNS = {"no file": "absent_name", "1 file in 50": r"def rare_\w+", "every file": "return", "a flag": "--dry-run"}
Row = list[str]


def workspace_rows() -> Iterator[Row]:
    with _tasks(LARGE) as tasks, tempfile.TemporaryDirectory() as folder:
        yield ["Task", "Overlay", "A lone episode", "Each later one", "With the tests put in", "cp -a, ms"]
        for kind, task in tasks.items():
            for sandbox in _sandboxes():
                copies = []
                for _ in range(3):
                    copies.append(_cpu(partial(_run, "cp", "-a", tasks["workspace/"].workspace.folder, f"{folder}/a")))
                    shutil.rmtree(f"{folder}/a")
                episode = partial(_episode, task, sandbox)
                alone = _cpu(partial(_episode_alone, task, sandbox))
                episode()
                costs = [alone, _median(episode), _median(partial(episode, with_tests=True))]
                copying = statistics.median(copies)
                ratios = [f"{cost / copying:.3f}" for cost in costs]
                yield [kind, "yes" if sandbox.has_overlays else "no", *ratios, f"{1000 * copying:.0f}"]


def tool_rows() -> Iterator[Row]:
    yield ["Tool", f"{SMALL:,} files, ms", f"{LARGE:,} files, ms"]
    with _files(SMALL) as (files, _):
        small = _tool_costs(files)
    with _files(LARGE) as (files, folder):
        for tool, seconds in _tool_costs(files).items():
            yield [tool, f"{1000 * small[tool]:.2f}", f"{1000 * seconds:.2f}"]
        for found, pattern in PATTERNS.items() if shutil.which("rg") else ():
            ripgrep = _median(partial(_run, "rg", "--no-config", "--line-number", f"--regexp={pattern}", folder))
            search = _median(partial(files.search, pattern))
            yield [f"search, {found}", "", f"{1000 * search:.0f}, or {search / ripgrep:.2f} times ripgrep"]


def _episode(task: Task, sandbox: Sandbox, *, with_tests: bool = False) -> None:
    with closing(new_workspace(task, sandbox)) as workspace:
        workspace.files.write(EDITED, b"edited\n")
        workspace.files.write("src/new.py", b"new\n")
        workspace.files.remove("src/package_1/part_0/module_100.py")
        workspace.unlock()
        assert len(changes(task, changed_files(task, workspace)).names) == 3
        if with_tests:
            install_tests(task, workspace)
            install_watcher(task, workspace, sandbox, probe=False)


def _episode_alone(task: Task, sandbox: Sandbox) -> None:
    """In a sandbox of its own, which has no copy to reuse, and removes the one that it made."""
    _episode(task, copy.copy(sandbox))


def _tool_costs(files: Files) -> dict[str, float]:
    text = files.read(EDITED)
    patch = f"*** Begin Patch\n*** Update File: {EDITED}\n@@\n-def rare_0():\n+def other():\n*** End Patch"
    calls: dict[str, Callable[[], object]] = {
        "list_files": files.list_files,
        "read_file": partial(files.read_file, EDITED),
        "write_file": partial(files.write_file, EDITED, text),
        "edit_file": partial(files.edit_file, EDITED, "rare_0", "other"),
        "apply_patch": partial(apply_patch, files, patch),
    }

    def once(call: Callable[[], object]) -> float:
        files.write(EDITED, text)
        return _cpu(call)

    return {tool: statistics.median(once(call) for _ in range(21)) for tool, call in calls.items()}


@contextmanager
def _files(number: int) -> Iterator[tuple[Files, Path]]:
    sandbox = open_sandbox("auto")
    with _tasks(number) as tasks, closing(new_workspace(tasks["[source]"], sandbox)) as workspace:
        files = Files(workspace.files, sandbox.visible_root(workspace), RunSettings().max_tool_output_chars)
        yield files, tasks["[source]"].workspace.folder


def _sandboxes() -> list[Sandbox]:
    usual, copying = open_sandbox("auto"), open_sandbox("auto")
    copying.has_overlays = False
    return [usual, copying] if usual.has_overlays else [copying]


@contextmanager
def _tasks(number: int) -> Iterator[dict[str, Task]]:
    """The same files as a commit and as a folder, made ready as a run does it."""
    with tempfile.TemporaryDirectory() as name:
        os.environ["BREAKEVEN_CACHE"] = f"{name}/cache"
        plain, source = Path(name, "plain"), Path(name, "source")
        _write_repository(plain / "workspace", number)
        git = partial(_run, "git", "-C", plain / "workspace", "-c", "user.name=a", "-c", "user.email=a@localhost")
        git("init")
        git("-c", "core.compression=0", "add", ".")
        git("-c", "gc.auto=0", "commit", "--message=Start")
        commit = git("rev-parse", "HEAD").decode().strip()
        labels = 'kind = "bugfix"\ndifficulty = "routine"\nhand_minutes = 10\n'
        tables = {plain: "", source: f'[source]\nrepo = "../plain/workspace"\ncommit = "{commit}"\n'}
        for folder, table in tables.items():
            parts = {"task.toml": labels + table, "instruction.md": "Fix it.", "solution/a": "", "tests/test_a.py": ""}
            for part, text in parts.items():
                (folder / part).parent.mkdir(parents=True, exist_ok=True)
                (folder / part).write_text(text)
        with snapshots([load_task(source), load_task(plain)]) as (first, second):
            assert second.is_large
            yield {"[source]": build_task(first, open_sandbox("auto")), "workspace/": second}


def _write_repository(root: Path, files: int) -> None:
    rng = random.Random(0)
    lines = [f"    return value_{rng.getrandbits(32):x} + compute({rng.random()})\n" for _ in range(5000)]
    for number in range(files):
        path = root / f"src/package_{number // 100}/part_{number // 10 % 10}/module_{number}.py"
        path.parent.mkdir(parents=True, exist_ok=True)
        first = f"def {'usual' if number % 50 else 'rare'}_{number}():\n"
        path.write_text((first + "".join(rng.choices(lines, k=220)))[:FILE_BYTES])


def _run(*command: str | Path) -> bytes:
    done = subprocess.run(command, capture_output=True)
    assert not done.returncode or not done.stderr, done.stderr  # ripgrep exits with 1 where nothing matches
    return done.stdout


def _median(action: Callable[[], object]) -> float:
    return statistics.median(_cpu(action) for _ in range(REPEATS))


def _cpu(action: Callable[[], object]) -> float:
    def used() -> float:
        usages = map(resource.getrusage, (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))
        return sum(usage.ru_utime + usage.ru_stime for usage in usages)

    before = used()
    action()
    return used() - before
