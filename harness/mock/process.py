"""Running the mock in a process of its own, so that its work never delays the client's timestamps."""

import os
import pickle
import subprocess
import sys
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager

from harness.config import MockProfile
from harness.errors import BreakevenError
from harness.records import SIMULATED_MODEL
from harness.suite import Task

SEED_HEADER = "X-Breakeven-Seed"


def model_name(name: str) -> str:
    """The client knows the prefix, so results are labelled even where the mock is reached by base_url."""
    return SIMULATED_MODEL + name


def seed_headers(seed: int, config: str, task: str, trial: int) -> dict[str, str]:
    """With these, an episode goes the same way in whatever order and on whatever machine it runs."""
    return {SEED_HEADER: f"{seed}/{config.encode().hex()}/{trial}/{task.encode().hex()}"}


@contextmanager
def running_mock(profiles: Mapping[str, MockProfile], tasks: Iterable[Task]) -> Iterator[str]:
    """Yields the server's address, which ends in /v1."""
    with subprocess.Popen(
        [sys.executable, "-P", "-m", "harness.mock"],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        env={**os.environ, "PYTHONPATH": os.pathsep.join(filter(None, sys.path))},
        start_new_session=True,  # Ctrl-C is for the run to handle
    ) as process:
        assert process.stdin and process.stdout
        try:
            pickle.dump((dict(profiles), list(tasks)), process.stdin)
            process.stdin.flush()
            if not (url := process.stdout.readline().decode().strip()):
                raise BreakevenError("The simulated endpoints did not start. Check that 127.0.0.1 can be listened on.")
            yield url
        finally:
            process.kill()
