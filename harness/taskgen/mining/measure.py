"""Running a change's tests before and after it, to find those that a task can expect."""

from dataclasses import dataclass, replace
from datetime import UTC, datetime

from harness.sandbox import Sandbox
from harness.suite import Task
from harness.taskgen.mining.recipe import Recipe
from harness.taskgen.skips import Skip, error_in
from harness.verify import UNTOUCHED, TestRun, try_fix

NO_TEST_PASSES = "no test passes after it"
TOO_SLOW = "its tests take too long"
_NOTHING_FIXED = "no test fails before it and passes after"


@dataclass(frozen=True)
class Measured:
    expected: frozenset[str]
    seconds: float


def measure(task: Task, recipe: Recipe, sandbox: Sandbox) -> Measured:
    """Raises Skip. The touched tests go first, as most changes that give no task show it there."""
    runs_before = []
    if recipe.touched:
        verify = task.settings.verify.model_copy(update=recipe.touched)
        touched = replace(task, settings=task.settings.model_copy(update={"verify": verify}))
        after, before = _after_and_before(touched, sandbox)
        runs_before.append(before)
    if recipe.verify | recipe.touched != recipe.verify or not recipe.touched:
        after, before = _after_and_before(task, sandbox)
        runs_before.append(before)
    # Both again, to leave out what passes or fails only sometimes.
    steady = after.passed & try_fix(task, task.solution, sandbox).allowing(after.findings).passed
    today = str(datetime.now(UTC).date())
    steady = frozenset(test for test in steady if today not in test)  # those have other names tomorrow
    if len(runs_before) < 2:
        runs_before.append(try_fix(task, UNTOUCHED, sandbox).allowing(after.findings))
    fixed = after.passed - before.passed
    flaky = fixed & frozenset().union(*(run.passed for run in runs_before))
    if not (fixed & steady) - flaky:
        raise Skip("the tests that it fixes are flaky", is_final=True)
    return Measured(steady - flaky, after.seconds)


def _after_and_before(task: Task, sandbox: Sandbox) -> tuple[TestRun, TestRun]:
    after = try_fix(task, task.solution, sandbox)
    if after.timed_out:
        limit = task.settings.verify.timeout_seconds
        raise Skip(TOO_SLOW, f"over {limit:g} s: raise --timeout-seconds, or use --changed-tests-only")
    if not after.passed:
        # Programs of the user's own may be mended before the next try.
        is_final = task.settings.environment.needs_building and not after.disk_was_full
        raise Skip(NO_TEST_PASSES, error_in(after.output), output=after.output, is_final=is_final)
    before = try_fix(task, UNTOUCHED, sandbox).allowing(after.findings)
    # A test that is merely new to the list, as one with the time in its name is, shows no fix.
    if not after.passed - before.passed or (before.results and all(before.results.values())):
        if all(after.results.values()):
            raise Skip(_NOTHING_FIXED, is_final=True)
        is_final = task.settings.environment.needs_building
        detail = f"some fail after it too: {error_in(after.output)}".strip()
        raise Skip(_NOTHING_FIXED, detail, output=after.output, is_final=is_final)
    return after, before
