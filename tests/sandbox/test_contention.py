import os
import subprocess

import pytest

from harness.sandbox import open_sandbox
from harness.sandbox.contention import can_measure
from tests.support.wire import FINISH, turn

pytestmark = pytest.mark.skipif(not can_measure(), reason="this kernel does not count run-queue delay")
SPIN = "ulimit -t 20; while :; do :; done"


@pytest.fixture
def crowded_core():
    """This thread and what it starts get one core, which another process keeps busy."""
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {min(cores)})
    with subprocess.Popen(["/bin/sh", "-c", SPIN]) as other:
        yield
        other.kill()
    os.sched_setaffinity(0, cores)


def test_a_busy_core_delays_a_command_that_computes_and_not_one_that_sleeps(sandbox_name, workspace, crowded_core):
    sandbox = open_sandbox(sandbox_name)
    computing = sandbox.run(["/bin/sh", "-c", SPIN], workspace, 1)
    sleeping = sandbox.run(["sleep", "1"], workspace, 60)
    assert computing.contention_seconds > 0.1
    assert sleeping.contention_seconds <= sleeping.seconds - 0.9


def test_an_episode_stores_its_commands_contention(play):
    episode = play(turn(("run_command", {"command": "sleep 0.3"}), FINISH)).episodes[0]
    assert 0 <= episode.contention_seconds <= episode.tool_seconds - 0.25
