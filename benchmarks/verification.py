"""One verification in a fork of a warm process, against one that starts pytest afresh."""

import statistics
import time
from contextlib import closing

from benchmarks.clients.breakeven import TASK
from harness.sandbox import Sandbox, Workspace, open_sandbox
from harness.suite import load_task
from harness.verify import apply_fix, run_hidden_tests


def verification_seconds() -> dict[str, float]:
    warm, cold = open_sandbox("auto"), open_sandbox("auto")
    cold.may_fork = False
    ways = {"forked": warm, "afresh": cold}
    return {
        f"{warm.name}, {way}": statistics.median(_once(sandbox) for _ in range(11)) for way, sandbox in ways.items()
    }


def _once(sandbox: Sandbox) -> float:
    task = load_task(TASK)
    with closing(Workspace()) as workspace:
        apply_fix(task.solution, workspace)
        started = time.perf_counter()
        assert run_hidden_tests(task, workspace, sandbox).passed
        return time.perf_counter() - started
