import os
import shutil
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from harness.environments import build_task, cache_in_use, cache_root
from harness.suite import load_task
from harness.verify import new_workspace, sandbox_for_tasks
from tests.support.repositories import write_source_task

# With a test command and no Python in `setup`, nothing is downloaded.
COMMAND = {"command": "true", "junit": "out.xml"}


def task_with(folder, *setup, **environment):
    return write_source_task(folder, environment={"setup": list(setup), **environment}, verify=COMMAND)


def environments():
    return sorted(path.name for path in (cache_root() / "environments").iterdir())


def test_setup_has_the_network_and_no_key_and_an_episode_has_neither(tmp_path, serve, sandbox_name, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "sk-real")
    monkeypatch.setenv("UV_DEFAULT_INDEX", "https://user:token@index.example.com")
    reach = f"(: </dev/tcp/127.0.0.1/{serve().server_port}) 2>/dev/null && echo online || echo offline"
    look = f"{reach}; echo key=$OPENAI_API_KEY index=${{UV_DEFAULT_INDEX:+set}} fast=$FAST"
    task = load_task(task_with(tmp_path / "t", f"({look}) > seen", env={"FAST": "1"}))
    sandbox = sandbox_for_tasks(sandbox_name, [task], optional=False)
    with closing(new_workspace(build_task(task, sandbox), sandbox)) as workspace:
        seen = sandbox.run([sandbox.shell, "-c", f"cat seen; {look}; git status --short"], workspace, 60).output
    assert seen == "online\nkey= index=set fast=1\noffline\nkey= index= fast=1\n"


def test_a_built_environment_cannot_read_the_variables_of_another_process(tmp_path, sandbox_name):
    task = load_task(task_with(tmp_path / "t", "true"))
    sandbox = sandbox_for_tasks(sandbox_name, [task], optional=False)
    with (
        subprocess.Popen(["cat"], stdin=subprocess.PIPE, env={"KEY": "sk-real"}) as other,
        closing(new_workspace(build_task(task, sandbox), sandbox)) as workspace,
    ):
        seen = sandbox.run(["cat", "/proc/self/environ", f"/proc/{other.pid}/environ"], workspace, 60).output
    assert "HOME=" in seen and "sk-real" not in seen


def test_tasks_that_need_the_same_share_one_build_even_at_the_same_moment(tmp_path, any_sandbox):
    first = task_with(tmp_path / "first", "sleep 0.3; echo $RANDOM$RANDOM > stamp")
    second = shutil.copytree(first, tmp_path / "second")
    with ThreadPoolExecutor() as pool:
        stamps = pool.map(
            lambda one: build_task(load_task(one), any_sandbox).workspace["stamp"].read_text(), [first, second]
        )
        assert len(set(stamps)) == 1
    assert len(environments()) == 1


def test_a_failed_build_shows_the_tools_error_and_leaves_nothing(cli, tmp_path):
    task = task_with(tmp_path / "t", "touch half", "echo 'no wheel for https://me:pw@index/x' >&2; exit 7")
    printed = cli("tasks", "build", task, exit_code=1).stdout
    assert "exit code 7" in printed and "no wheel for https://[redacted]@index/x" in printed
    assert environments() == []


def test_a_flaky_download_is_tried_again(cli, tmp_path, monkeypatch):
    monkeypatch.setattr("harness.environments.errors.RETRY_PAUSES", (0, 0))
    task = task_with(tmp_path / "t", "test -e tried || { touch tried; echo 'Connection reset by peer'; exit 1; }")
    assert "built   t in" in cli("tasks", "build", task).stdout
    assert "cached  t" in cli("tasks", "build", task).stdout


@pytest.mark.slow
def test_a_killed_build_is_begun_again(cli, tmp_path):
    task = task_with(tmp_path / "t", "test ! -e half; touch half; sleep 2")
    with subprocess.Popen([sys.executable, "-m", "harness", "tasks", "build", task], start_new_session=True) as build:
        while not list(cache_root().glob("environments/*/workspace/half")):
            assert build.poll() is None
            time.sleep(0.02)
        os.killpg(build.pid, signal.SIGKILL)
    assert "built   t in" in cli("tasks", "build", task).stdout
    assert len(environments()) == 1


def test_every_missing_program_is_named_in_one_message(cli, tmp_path, monkeypatch):
    task_with(tmp_path / "tasks/py", "uv pip install .", python="3.4")
    task_with(tmp_path / "tasks/js", "pnpm install", packages=["make"])
    (tmp_path / "bin").mkdir()
    (tmp_path / "bin/git").symlink_to(shutil.which("git"))
    monkeypatch.setenv("PATH", str(tmp_path / "bin"))
    printed = cli("tasks", "build", "tasks/py", "tasks/js", "--sandbox", "none", exit_code=2).output
    assert all(f"  {name}, for" in printed for name in ("uv", "node", "pnpm", "micromamba"))
    assert "npm install --global pnpm" in printed


def test_clean_frees_the_cache_but_not_under_a_run_and_nothing_else(cli, tmp_path):
    cli("tasks", "build", task_with(tmp_path / "t", "head -c 3000000 /dev/urandom > big"))
    (cache_root() / "mine.txt").touch()
    with cache_in_use():
        assert "is using this cache" in cli("tasks", "clean", exit_code=2).output
    assert "Freed 3 MB" in cli("tasks", "clean").stdout
    assert sorted(path.name for path in cache_root().iterdir()) == ["in-use", "mine.txt"]


@pytest.mark.parametrize(("memory_gb", "fits"), [(0.25, False), (1, True)])
def test_the_memory_cap_is_the_tasks_own(tmp_path, any_sandbox, memory_gb, fits):
    task = load_task(write_source_task(tmp_path / "t", environment={"memory_gb": memory_gb}))
    with closing(new_workspace(build_task(task, any_sandbox), any_sandbox)) as workspace:
        done = any_sandbox.run(["python", "-c", "bytes(500_000_000)"], workspace, 60)
    assert (done.exit_code == 0, "MemoryError" in done.output) == (fits, not fits)
