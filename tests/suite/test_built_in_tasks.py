from collections import Counter

import pytest

from harness.suite import load_suite
from harness.verify import try_fix
from tests.support.files import ROOT

BUILT_IN = load_suite(["builtin"], ROOT)


def test_the_built_in_suite_has_the_stated_mix():
    assert Counter(task.settings.difficulty for task in BUILT_IN) == {"routine": 24, "hard": 36}
    assert sum("tool-stress" in task.settings.tags for task in BUILT_IN) >= 10
    assert Counter(task.settings.difficulty for task in load_suite(["smoke"], ROOT)) == {"routine": 6, "hard": 6}
    for task in BUILT_IN:
        assert task.wrong_fixes and task.settings.hand_minutes, task.name
        lines = sum(path.read_bytes().count(b"\n") for path in task.workspace.values())
        assert task.settings.difficulty == "routine" or (len(task.workspace) >= 8 and lines >= 300), task.name


@pytest.mark.parametrize("task", load_suite(["smoke"], ROOT), ids=lambda task: task.name)
def test_a_smoke_task_passes_its_solution(task, any_sandbox):
    results = try_fix(task, task.solution, any_sandbox).results
    assert results and all(results.values())


@pytest.mark.slow
@pytest.mark.parametrize("task", BUILT_IN, ids=lambda task: task.name)
def test_a_built_in_task_passes_its_solution_every_time_and_rejects_each_wrong_fix(task, any_sandbox, cli):
    assert task.expected is None  # so `verify` demands that the solution passes every test
    assert "1 of 1 task" in cli("tasks", "verify", task.folder, "--sandbox", any_sandbox.name).stdout
