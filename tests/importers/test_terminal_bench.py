import json
from collections import Counter
from pathlib import Path

import pytest

from tests.support.files import shared

RUN = Path(__file__).parent / "fixtures/terminal-bench"


def test_each_trial_counts_once_and_one_with_no_verdict_has_failed(imported):
    episodes, summary = imported(RUN)
    assert [(one.config, one.task, one.outcome, one.wait_seconds, one.cost_usd) for one in episodes] == [
        ("toy-agent/toy-model", "fix-total", "solved", 120, None),
        ("toy-agent/toy-model", "add-tax", "silent", 240, None),
        ("toy-agent/toy-model", "sort-bills", "silent", None, None),
    ]
    assert summary["configs"][0]["wait_minutes"] == 3


def test_a_trials_own_file_is_named_by_its_run(imported):
    [one], _ = imported(RUN / "fix-total")
    assert (one.config, one.task, one.wait_seconds) == ("toy-agent/toy-model", "fix-total", 120)


def test_a_run_with_no_metadata_is_named_after_its_folder(read):
    logs = {"monday/results.json": json.loads((RUN / "results.json").read_text())}
    assert {one.config for one in read(logs, "monday")} == {"monday"}


def run(folder, model=None, metadata=(), **changes):
    """A run of one trial, which is stored in the run's file and in its own."""
    trial = {"trial_name": "t.1-of-1", "task_id": "t", "is_resolved": False} | changes
    return {
        f"{folder}/run_metadata.json": {"agent_name": "toy", "model_name": model, **dict(metadata)},
        f"{folder}/results.json": {"results": [trial], "accuracy": 0},
        f"{folder}/t/t.1-of-1/results.json": trial,
    }


@pytest.mark.parametrize("ids", [{"uuid": "1"}, {"id": "1"}, {}], ids=str)
def test_a_trial_stored_twice_counts_once_whatever_id_it_has(read, ids):
    assert len(read(run("a", **ids))) == 1


def test_a_copy_of_a_run_adds_nothing(read):
    assert [one.config for one in read(run("a", uuid="1") | run("copy", uuid="1"))] == ["toy"]


def test_a_trial_that_a_resumed_run_made_again_replaces_the_old_one(read):
    logs = run("a", id="2", is_resolved=True) | {"a/results.json": run("a", id="1")["a/results.json"]}
    assert [one.outcome for one in read(logs)] == ["solved"]


def test_runs_joined_in_one_file_keep_their_trials_of_one_name(read):
    trials = [run("a", id=number)["a/t/t.1-of-1/results.json"] for number in "12"]
    assert len(read({"results.json": {"results": trials, "accuracy": 0}, "t/1/results.json": trials[1]})) == 2


@pytest.mark.parametrize("sources", [(), ("a", "b", "c")], ids=["one source", "three"])
def test_runs_that_name_no_model_are_kept_apart(read, sources):
    episodes = read(run("a", id="1") | run("b", id="2") | run("c", id="3"), *sources)
    assert [one.config for one in episodes] == ["toy (a)", "toy (b)", "toy (c)"]


def test_runs_in_folders_of_one_name_are_kept_apart_until_a_name_joins_them(read):
    logs = run("a/1", id="1") | run("a/2", id="2") | run("b/1", id="3")
    assert [one.config for one in read(logs)] == ["toy (logs/a/1)", "toy (logs/a/2)", "toy (logs/b/1)"]
    assert Counter(one.config for one in read(logs, "a", "b", names=["a", "b"])) == {"a": 2, "b": 1}


def test_runs_of_one_model_are_joined_unless_their_options_differ(read):
    logs = run("a", "m", id="1") | run("b", "m", id="2") | run("c", "m", {"agent_kwargs": {"temperature": 0}}, id="3")
    assert Counter(one.config for one in read(logs)) == {"toy/m": 2, "toy/m (temperature=0)": 1}


@pytest.mark.parametrize(
    ("mode", "is_resolved", "outcome"),
    [
        ("agent_timeout", False, "admitted"),
        ("agent_timeout", True, "solved"),
        ("context_length_exceeded", False, "admitted"),
        ("unknown_agent_error", None, "admitted"),
        ("test_timeout", None, "silent"),
        ("unset", False, "silent"),
    ],
)
def test_an_agent_that_was_cut_short_did_not_fail_silently(read, mode, is_resolved, outcome):
    assert [one.outcome for one in read(run("a", id="1", failure_mode=mode, is_resolved=is_resolved))] == [outcome]


def test_a_real_run_gives_its_published_accuracy(imported):
    [config] = imported(shared("logs/terminal-bench"), "--name", "droid")[1]["configs"]
    assert (config["name"], config["solved_rate"], config["wait_minutes"]) == (
        "droid",
        39 / 80,
        pytest.approx(4.538, abs=1e-3),
    )
    assert config["cost_usd"] is None
