"""With no overlay, a large workspace is a copy that the next episode reuses."""

import os
import random
from contextlib import closing

import pytest

from harness.environments import build_task
from harness.suite import content, load_task, walk
from harness.verify import changed_files, new_workspace, sandbox_for_tasks
from tests.support.repositories import WRONG, write_source_task

FILES = {"calc.py": WRONG, "a/x": "1", "a/deep/y": "2", "b/x": "3", "b/deep/y": "4", "still/z": "5", "-n": "6"}
SWAP = "mv a c; mv b a; mv c b"
CHANGES = [
    SWAP,
    "cp -p a/x $TMPDIR/x; printf 9 > a/x; touch -r $TMPDIR/x a/x",
    "rm -r a/deep",
    "rm -r b; ln -s a b",
    "rm a/x; mkdir a/x; touch a/x/in",
    "ln b/x b/twin",
    "mkfifo a/pipe; mkdir -p new/er __pycache__; touch new/er/file __pycache__/a.pyc",
    "chmod 0 a/deep",
    "chmod 0 b",
    "chmod +x b/x",
    "rm ./-n",
    "git commit -qam mine --allow-empty",
]


@pytest.fixture
def build(tmp_path, sandbox_name):
    sandbox = sandbox_for_tasks(sandbox_name, [], optional=False)
    sandbox.has_overlays = False
    return lambda name, files: (build_task(load_task(write_source_task(tmp_path / name, files)), sandbox), sandbox)


def everything(folder):
    return {
        name: (entry.stat(follow_symlinks=False).st_mode, None if entry.is_dir() else content(folder / name))
        for name, entry in walk(folder, skipped=set())
    }


def test_a_reused_copy_holds_nothing_of_the_episode_or_the_task_before(build):
    first, sandbox = build("first", FILES)
    second, _ = build("second", FILES | {"a/x": "7", "only/here": "8"})
    rng = random.Random(0)
    for change in [*CHANGES, *("; ".join(rng.sample(CHANGES, 3)) for _ in range(6)), ":"]:
        task = rng.choice([first, second])
        with closing(new_workspace(task, sandbox)) as workspace:
            assert everything(workspace.root) == everything(task.workspace.folder)
            assert not changed_files(task, workspace).files
            sandbox.run(["/bin/sh", "-c", change], workspace, 60)


def test_a_file_that_was_not_touched_is_not_copied_again(build):
    task, sandbox = build("first", FILES)
    stamps = set()
    for _ in range(10):
        with closing(new_workspace(task, sandbox)) as workspace:
            workspace.unlock()
            stamps.add(os.stat(workspace.root / "still/z").st_ctime_ns)
    assert len(stamps) < 10  # a file that is copied in the clock's last tick is not trusted


def test_folders_that_swap_names_count_as_changed(build):
    task, sandbox = build("first", FILES)
    with closing(new_workspace(task, sandbox)) as workspace:
        sandbox.run(["/bin/sh", "-c", SWAP], workspace, 60)
        assert sorted(changed_files(task, workspace).files) == ["a/deep/y", "a/x", "b/deep/y", "b/x"]
