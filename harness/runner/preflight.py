"""What is checked before any money is spent."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from harness.config import Config
from harness.endpoints.pricing import PriceList
from harness.errors import UsageError
from harness.runner.events import Events
from harness.sandbox import Sandbox
from harness.suite import Task
from harness.verify import prove_all, sandbox_for_tasks


def check_budget(config: Config) -> None:
    for name, endpoint in config.endpoints.items():
        if config.run.budget_usd is not None and not PriceList(endpoint).is_known:
            raise UsageError(
                f"`budget_usd` cannot be kept, as the price of `{name}` is not known. Give it "
                "`prices = { input = ..., output = ... }`, in dollars a million tokens."
            )


def sandbox_for(config: Config, base: Path, tasks: Sequence[Task], hidden: Iterable[Path] = ()) -> Sandbox:
    readable = [(base / Path(folder).expanduser()).resolve() for folder in config.run.sandbox_read]
    if missing := [folder for folder in readable if not folder.exists()]:
        raise UsageError(f"{missing[0]}: named in `sandbox_read`, but not there. Correct the path.")
    simulated = all(map(config.is_simulated, config.configs))
    return sandbox_for_tasks(config.run.sandbox, tasks, hidden, readable, optional=simulated)


def expected_tests(tasks: Sequence[Task], sandbox: Sandbox, events: Events) -> dict[str, frozenset[str]]:
    """For each task, the tests that a solution must pass. Raises if a task could not tell."""
    events.stage("Checking tasks", len(tasks))
    expected = {}
    for task, proof in prove_all(tasks, sandbox):
        if proof.problem:
            raise UsageError(f"{task.folder}: {proof.problem}")
        expected[task.name] = proof.expected
        events.advance()
    return expected
