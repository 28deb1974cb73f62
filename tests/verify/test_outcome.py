"""Trouble on this machine is never a model's failure, and a model's own crash is never the machine's."""

import os
import py_compile
import signal
import subprocess
import sys
import time
from contextlib import closing
from pathlib import Path

import pytest

import harness
from harness.errors import MachineError
from harness.sandbox import open_sandbox
from harness.suite import load_task
from harness.verify import Expected, new_workspace, verify_work
from tests.support.files import write_config, write_files, write_task
from tests.support.wire import FINISH, FIX, turn

TEST = "tests/test_calc.py::test_adds"
RIGHT, WRONG = "def add(a, b):\n    return a + b\n", "def add(a, b):\n    return a - b\n"
TROUBLE = {
    "killed": "os.kill(os.getpid(), 9)",
    "disk full": "raise OSError(28, os.strerror(28))",
    "no memory": "raise OSError(12, os.strerror(12))",
}


def troubled_task(tmp_path, trouble, times):
    """Its tests meet the trouble the first so many times that they run."""
    test = f"""
import os, calc
def test_adds():
    with open({str(tmp_path / "runs")!r}, "a") as runs:
        count = runs.tell()
        runs.write("x")
    if count < {times}:
        {trouble}
    assert calc.add(1, 1) == 2
"""
    return load_task(write_task(tmp_path / "task", {"tests/test_calc.py": test}))


def is_solved(task, files, sandbox=None):
    sandbox = sandbox or open_sandbox("none")
    with closing(new_workspace(task, sandbox)) as workspace:
        write_files(workspace.root, files)
        return TEST in verify_work(task, Expected(frozenset([TEST])), workspace, sandbox).tests.passed


@pytest.mark.parametrize("trouble", TROUBLE)
def test_a_right_fix_is_solved_after_a_moment_of_trouble(tmp_path, trouble):
    assert is_solved(troubled_task(tmp_path, TROUBLE[trouble], 1), {"calc.py": RIGHT})


def test_a_wrong_fix_still_fails_after_it(tmp_path):
    assert not is_solved(troubled_task(tmp_path, TROUBLE["killed"], 1), {"calc.py": WRONG + "# tried"})


def test_trouble_that_lasts_is_an_error(tmp_path):
    with pytest.raises(MachineError, match="own solution no longer passes"):
        is_solved(troubled_task(tmp_path, TROUBLE["killed"], 9), {"calc.py": RIGHT})


@pytest.mark.parametrize("code", TROUBLE.values())
def test_work_that_crashes_by_itself_has_failed(calc, any_sandbox, code):
    assert not is_solved(load_task(calc), {"calc.py": f"import os\n{code}"}, any_sandbox)


def test_an_ordinary_failure_gets_no_second_chance(tmp_path):
    assert not is_solved(troubled_task(tmp_path, "assert False", 1), {"calc.py": RIGHT})


@pytest.mark.parametrize("calls", [[], [("run_command", {"command": "true"})]], ids=["tests", "a command"])
def test_a_failure_on_a_full_disk_is_an_error(serve, cli, calc, tmp_path, monkeypatch, calls):
    def fill_the_disk(request):
        monkeypatch.setattr("harness.sandbox.base.LEAST_FREE_BYTES", 2**62)
        return turn(*calls, FINISH)

    endpoint = {"api": "openai-chat", "model": "m", "base_url": serve(fill_the_disk).url}
    cli("run", write_config(tmp_path, {"m": endpoint}), "--out", "out", exit_code=3)
    [episode] = harness.load("out").episodes
    assert episode.outcome == "error" and "is full" in episode.error


def test_bytecode_from_before_an_edit_in_the_same_second_is_not_run(tmp_path, any_sandbox):
    test = "from package.calc import add\ndef test_adds(): assert add(1, 1) == 2"
    task = load_task(write_task(tmp_path / "task", {"workspace/package/calc.py": WRONG, "tests/test_calc.py": test}))
    with closing(new_workspace(task, any_sandbox)) as workspace:
        source = workspace.root / "package/calc.py"
        compiled_at = source.stat().st_mtime
        py_compile.compile(source)
        source.write_text(RIGHT)
        os.utime(source, (compiled_at, compiled_at))
        assert TEST in verify_work(task, Expected(frozenset([TEST])), workspace, any_sandbox).tests.passed


def test_a_task_that_is_edited_during_the_run_is_measured_as_it_began(serve, cli, calc, tmp_path):
    began = load_task(calc).info

    def pull(request):
        write_files(calc, {"tests/test_calc.py": "def test_renamed(): pass", "workspace/calc.py": "moved = True"})
        return turn(FIX, FINISH)

    endpoint = {"api": "openai-chat", "model": "m", "base_url": serve(pull).url}
    cli("run", write_config(tmp_path, {"m": endpoint}, trials=2, concurrency=1), "--out", "out")
    run = harness.load("out")
    assert [episode.outcome for episode in run.episodes] == ["solved", "solved"]
    assert run.info.tasks["calc"] == began


@pytest.mark.slow
def test_suspending_the_harness_past_a_time_limit_times_nothing_out(tmp_path):
    script = f"""
from harness.sandbox import Workspace, open_sandbox
workspace = Workspace()
done = open_sandbox("none").run(["sh", "-c", "touch {tmp_path}/started; sleep 0.5"], workspace, timeout=2)
workspace.close()
print(done.timed_out, done.was_suspended, done.seconds < 2)
"""
    with subprocess.Popen([sys.executable, "-c", script], stdout=subprocess.PIPE, text=True) as process:
        while not Path("started").exists() and process.poll() is None:
            time.sleep(0.01)
        process.send_signal(signal.SIGSTOP)
        time.sleep(2.5)
        process.send_signal(signal.SIGCONT)
        assert process.communicate()[0] == "False True True\n"


def test_a_turn_in_which_the_harness_stood_still_is_an_error(play, monkeypatch):
    monkeypatch.setattr("harness.endpoints.LoopMonitor.during", lambda *_: (60, 0))
    episode = play(turn(FIX, FINISH), exit_code=3).episode
    assert episode.outcome == "error" and "suspended for 60 seconds" in episode.error
