import json
from pathlib import Path

import pytest

import harness
from harness.errors import UsageError
from tests.support.files import shared

HARBOR = Path(__file__).parent / "fixtures/harbor"
TIMED_OUT = {"exception_type": "AgentTimeoutError"}


def trial(**changes):
    return json.loads((HARBOR / "fix-total__a1/result.json").read_text()) | changes


def agent(provider="toy", version="1.0.0"):
    return {"name": "toy-agent", "version": version, "model_info": {"name": "toy-model", "provider": provider}}


def test_a_trial_gives_the_agents_own_time_and_its_cost(imported):
    [one], _ = imported(HARBOR)
    assert (*one.key, one.outcome) == ("toy-agent/toy-model", "fix-total", 1, "solved")
    assert (one.wait_seconds, one.cost_usd) == (90.5, 0.125)


@pytest.mark.parametrize(
    ("rewards", "exception", "outcome", "error"),
    [
        ({"reward": 0.0}, None, "silent", None),
        ({"reward": 0.9}, None, "silent", None),
        ({"tests": 1, "style": 0}, None, "silent", None),
        ({"reward": 1.0}, TIMED_OUT, "solved", None),
        (None, TIMED_OUT, "admitted", None),
        ({"reward": 0}, TIMED_OUT, "admitted", None),
        ({"reward": 0}, {"exception_type": "ContextWindowExceededError"}, "admitted", None),
        ({"reward": 0}, {"exception_type": "ApiOverloadedError"}, "error", "ApiOverloadedError"),
        ({"reward": 0}, TIMED_OUT | {"policy_override": {"has_valid_reward": False}}, "error", "AgentTimeoutError"),
        ({"reward": float("nan")}, None, "error", "no reward"),
        (None, {"exception_type": "RuntimeError"}, "error", "RuntimeError"),
        (None, None, "error", "no reward"),
    ],
)
def test_the_reward_decides_the_outcome(read, rewards, exception, outcome, error):
    [one] = read({"result.json": trial(verifier_result={"rewards": rewards}, exception_info=exception)})
    assert (one.outcome, one.error) == (outcome, error)


@pytest.mark.parametrize("reward", [0, 1])
@pytest.mark.parametrize("exception", ["ApiRateLimitError", "SomeFutureError", "AgentTimeoutError"])
def test_a_reward_that_harbor_calls_invalid_is_an_error(read, reward, exception):
    changes = {"verifier_result": {"rewards": {"reward": reward}}, "exception_info": {"exception_type": exception}}
    [one] = read({"result.json": trial(reward_valid=False, **changes)})
    assert (one.outcome, one.error) == ("error", exception)


def test_a_reward_that_harbor_calls_valid_stands_after_any_exception(read):
    [one] = read({"result.json": trial(reward_valid=True, exception_info={"exception_type": "ApiRateLimitError"})})
    assert one.outcome == "solved"


@pytest.mark.parametrize(
    ("second", "names"),
    [
        ({"agent_info": agent(provider="other")}, ["provider=toy", "provider=other"]),
        ({"agent_info": agent(version="2.0")}, ["version=1.0.0", "version=2.0"]),
        ({"config": {"agent": {"kwargs": {"reasoning_effort": "low"}}}}, [None, "reasoning_effort=low"]),
        ({"config": {"agent": {"base_url": "https://me:hunter2@example.com"}}}, [None, "base_url #2"]),
        ({"config": {"agent": {"kwargs": {"api_key": "hunter2"}, "env": {"MY_TOKEN": "x"}}}}, [None, None]),
        ({"agent_info": agent(version="unknown")}, [None, None]),
    ],
)
def test_one_model_name_is_kept_apart_by_how_it_was_run(read, second, names):
    episodes = read({"a/1/result.json": trial(), "b/1/result.json": trial(id="2", **second)})
    assert [one.config for one in episodes] == [
        f"toy-agent/toy-model ({name})".removesuffix(" (None)") for name in names
    ]


def test_providers_are_kept_apart_across_sources_and_one_name_cannot_mix_them(read):
    logs = {"a/1/result.json": trial(), "b/1/result.json": trial(id="2", agent_info=agent(provider="other"))}
    assert len({one.config for one in read(logs, "a", "b")}) == 2
    with pytest.raises(UsageError, match="several configurations"):
        read(logs, names=["mine"])


def test_a_task_in_steps_adds_them_up_and_minds_their_exceptions(read):
    step = {key: trial()[key] for key in ("agent_result", "agent_execution")}
    steps = [step | {"exception_info": TIMED_OUT}, step | {"exception_info": {"exception_type": "ApiError"}}]
    [one] = read({"result.json": trial(agent_result=None, agent_execution=None, step_results=steps)})
    assert (one.outcome, one.error, one.wait_seconds, one.cost_usd) == ("error", "ApiError", 181, 0.25)


def test_a_regrade_replaces_its_trial_and_keeps_the_time(read):
    changes = {"config": {"source_trial": {"trial_id": "harbor-trial-1"}}, "agent_execution": None}
    regrade = trial(id="2", verifier_result={"rewards": {"reward": 0}}, **changes)
    [one] = read({"a/1/result.json": trial(), "b/1/result.json": regrade})
    assert (one.outcome, one.wait_seconds) == ("silent", 90.5)


def test_trials_in_the_jobs_own_file_count_once(read):
    job = {"n_total_trials": 2, "trial_results": [trial(), trial(id="2")]}
    assert len(read({"result.json": job, "1/result.json": trial()})) == 2


def test_what_an_agent_left_in_a_trials_folder_is_not_a_result(read):
    left = {"accuracy": 1, "results": [{"task_id": "other", "is_resolved": True}]}
    logs = {"fix-total__a1/result.json": trial(), "fix-total__a1/artifacts/results.json": left}
    assert [one.task for one in read(logs)] == ["fix-total"]


def test_a_stray_result_does_not_hide_the_jobs_beside_it(read):
    assert len(read({"result.json": trial(), "job/2/result.json": trial(id="2")})) == 2


def test_real_trials_give_their_recorded_values(cli):
    cli("import", shared("logs/harbor"), "--out", "out")
    unranked = [(config.rank, config.solved_rate) for config in harness.rank("out").configs]
    assert unranked == [(None, 0), (None, 1)], "the two agents have no task in common"
    got = {
        one.task: (one.config, one.outcome, round(one.wait_seconds, 2), one.cost_usd)
        for one in harness.load("out").episodes
    }
    assert got == {
        "cancel-async-tasks": ("terminus-2/deepseek/deepseek-v4.1-flash", "silent", 61.96, 0.01754418),
        "feal-differential-cryptanalysis": ("predev-auto", "solved", 1800, None),
    }
