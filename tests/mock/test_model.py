import json
import shutil
import statistics

import pytest

from harness.config import MockProfile
from harness.mock.edits import edits_by_file
from harness.mock.script import Model
from harness.suite import load_suite
from tests.support.files import ROOT, write_task

TASKS = load_suite(["builtin"], ROOT)


@pytest.mark.parametrize("task", TASKS, ids=lambda task: task.name)
def test_its_edits_turn_the_workspace_into_each_fix(task):
    for fix in (task.solution, *task.wrong_fixes.values()):
        for name, actions in edits_by_file(task, fix).items():
            text = task.workspace[name].read_bytes().decode() if name in task.workspace else ""
            for tool, arguments in actions:
                assert tool == "write_file" or text.count(arguments["old_text"]) == 1
                text = (
                    arguments["content"]
                    if tool == "write_file"
                    else text.replace(arguments["old_text"], arguments["new_text"])
                )
            assert text.encode() == fix.files[name].read_bytes()


def test_a_follow_up_that_fails_rewrites_no_source_file(tmp_path):
    """In a real repository that would stream for minutes."""
    shutil.rmtree(write_task(tmp_path / "calc") / "wrong")
    [task] = load_suite(["calc"], tmp_path)
    profile = MockProfile(solve_rate_routine=0, recovery_rate=0, give_up_share=0, fault_rate=0)
    script = Model(task).follow_up_script(profile, "seed", 1, is_nudge=False, alone=True)
    written = [json.loads(text)["path"] for step in script for tool, text in step.calls if tool == "write_file"]
    assert written == ["NOTES.txt"]


def rates(profile, difficulty):
    """The share of scripts that make the right fix, and of calls that are fumbles."""
    profile, solved, calls, fumbles = MockProfile.model_validate(profile), [], 0, 0
    for task in [task for task in TASKS if task.settings.difficulty == difficulty][:6]:
        model = Model(task)
        right = model.script(MockProfile(solve_rate_routine=1, solve_rate_hard=1, fault_rate=0), "")
        for seed in range(150):
            script = model.script(profile, f"{task.name}{seed}")
            clean = model.script(profile.model_copy(update={"fault_rate": 0}), f"{task.name}{seed}")
            solved.append(clean == right)
            fumbles += len(script) - len(clean)
            calls += len(script) - len(clean) + sum(len(step.calls) for step in clean)
    return statistics.mean(solved), fumbles / calls


def test_the_profiles_make_mistakes_at_their_stated_rates():
    standard, distilled = (
        {level: rates(name, level) for level in ("routine", "hard")} for name in ("standard", "distilled")
    )
    speed_and_price = {"profile", "tokens_per_second", "input_price", "output_price"}
    assert MockProfile(profile="fast").model_dump(exclude=speed_and_price) == MockProfile().model_dump(
        exclude=speed_and_price
    )
    share = sum(solved for solved, _ in distilled.values()) / sum(solved for solved, _ in standard.values())
    assert share == pytest.approx(0.85, abs=0.03)
    assert statistics.mean(fumbled for _, fumbled in distilled.values()) == pytest.approx(0.1, abs=0.01)
    assert distilled["hard"][0] < distilled["routine"][0]
    assert distilled["hard"][1] > distilled["routine"][1]


def test_a_table_changes_only_the_numbers_that_it_names():
    profile = MockProfile.model_validate({"profile": "fast", "ttft_seconds": 2})
    assert (profile.tokens_per_second, profile.ttft_seconds, profile.output_price) == (
        170,
        2,
        6 * MockProfile().output_price,
    )
    assert MockProfile.model_validate(profile.model_dump()).model_dump() == profile.model_dump()
