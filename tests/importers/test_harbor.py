import json
from pathlib import Path

import pytest

import harness
from harness.importers.discovery import read_logs
from tests.support.files import shared, write_files

HARBOR = Path(__file__).parent / "fixtures/harbor"
TIMED_OUT = {"exception_type": "AgentTimeoutError"}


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
        (None, TIMED_OUT, "silent", None),
        (None, {"exception_type": "RuntimeError"}, "error", "RuntimeError"),
        (None, None, "error", "no reward"),
    ],
)
def test_the_reward_decides_the_outcome(tmp_path, rewards, exception, outcome, error):
    trial = json.loads((HARBOR / "fix-total__a1/result.json").read_text())
    trial |= {"verifier_result": {"rewards": rewards}, "exception_info": exception}
    write_files(tmp_path, {"result.json": json.dumps(trial)})
    [one] = read_logs(tmp_path / "result.json")
    assert (one.outcome, one.error) == (outcome, error)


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
