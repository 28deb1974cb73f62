from pathlib import Path

import pytest

from harness.importers.discovery import read_logs
from tests.support.files import shared, write_files

RUN = Path(__file__).parent / "fixtures/terminal-bench"


def test_each_trial_counts_once_and_one_with_no_verdict_has_failed(imported):
    episodes, summary = imported(RUN)
    assert [(one.config, one.task, one.outcome, one.wait_seconds, one.cost_usd) for one in episodes] == [
        ("toy-agent/toy-model", "fix-total", "solved", 120, None),
        ("toy-agent/toy-model", "add-tax", "silent", 240, None),
        ("toy-agent/toy-model", "sort-bills", "silent", None, None),
    ]
    assert summary["configs"][0]["wait_minutes"] == 3


def test_a_trials_own_file_is_named_by_its_run():
    [one] = read_logs(RUN / "fix-total")
    assert (one.config, one.task, one.wait_seconds) == ("toy-agent/toy-model", "fix-total", 120)


def test_a_run_with_no_metadata_is_named_after_its_folder(tmp_path):
    write_files(tmp_path, {"monday/results.json": (RUN / "results.json").read_text()})
    assert {one.config for one in read_logs(tmp_path / "monday")} == {"monday"}


def test_a_real_run_gives_its_published_accuracy(imported):
    [config] = imported(shared("logs/terminal-bench"), "--name", "droid")[1]["configs"]
    assert (config["name"], config["solved_rate"], config["wait_minutes"]) == (
        "droid",
        39 / 80,
        pytest.approx(4.538, abs=1e-3),
    )
    assert config["cost_usd"] is None
