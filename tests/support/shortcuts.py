"""Work that hundreds of tests would repeat with the same result, done for real once in each process."""

import asyncio
import threading
from contextlib import contextmanager

from harness.mock.server import Mock, serving
from harness.sandbox import select
from harness.verify import hidden_tests, task_check

_check_task, _try_sandbox = task_check.check_task, select._problem
_checks, _test_runs, _working_sandboxes = {}, {}, set()


def check_task(task, sandbox, **options):
    key = task.info.hash, task.python, sandbox.name, *options.values()
    if key not in _checks or _checks[key].problem:
        _checks[key] = _check_task(task, sandbox, **options)
    return _checks[key]


def try_sandbox(sandbox):
    if sandbox.name in _working_sandboxes:
        return None
    problem = _try_sandbox(sandbox)
    if not problem:
        _working_sandboxes.add(sandbox.name)
    return problem


def run_hidden_tests(task, workspace, sandbox):
    """Only a workspace that holds calc.py and nothing else, in a built-in sandbox, is remembered."""
    calc = workspace.root / "calc.py"
    is_plain = list(workspace.root.iterdir()) == [calc] and calc.is_file() and not calc.is_symlink()
    if not is_plain or sandbox.name not in _working_sandboxes:
        return hidden_tests.run_hidden_tests(task, workspace, sandbox)
    key = task.info.hash, task.python, sandbox.name, calc.read_bytes()
    if key not in _test_runs:
        _test_runs[key] = hidden_tests.run_hidden_tests(task, workspace, sandbox)
    return _test_runs[key]


@contextmanager
def mock_in_a_thread(profiles, tasks):
    """The same server as `running_mock` gives, without the half second that a process takes to start."""
    loop = asyncio.new_event_loop()
    server = serving(Mock(profiles, tasks), "127.0.0.1", 0)
    thread = threading.Thread(target=loop.run_forever, daemon=True)
    thread.start()
    try:
        yield asyncio.run_coroutine_threadsafe(server.__aenter__(), loop).result()
    finally:
        asyncio.run_coroutine_threadsafe(server.__aexit__(None, None, None), loop).result()
        loop.call_soon_threadsafe(loop.stop)
        thread.join()
        loop.close()
