from collections import Counter
from pathlib import Path

import harness
from tests.support.files import write_files

FIXTURES = Path(__file__).parent / "fixtures"


def test_options_apply_and_a_second_import_is_refused(imported, cli, tmp_path):
    rows = 'config,task,outcome,wait_seconds,hand_minutes\na,t,solved,"1,200",8\na,t,error,,8\nb,t,admitted,60,8\n'
    write_files(tmp_path, {"t.csv": rows})
    episodes, summary = imported("t.csv", "--decimal", ".", "--baseline", "b", "--set", "attention=0.5")
    assert [one.trial for one in episodes] == [1, 2, 1]
    assert [(one["name"], one["user_minutes"], one["errors"]) for one in summary["configs"]] == [
        ("b", 10.3, 0),
        ("a", 13, 1),
    ]
    assert summary["comparisons"][0]["against"] == "b"
    assert harness.rank("out", attention=0).configs[0].name == "a"
    assert "already holds a run" in cli("import", "t.csv", "--out", "out", exit_code=2).stderr


def test_sources_with_one_name_become_further_trials(imported, tmp_path):
    write_files(tmp_path, {"more.csv": "config,task,trial,passed,wait_seconds\na,fix-total,1,true,5\n"})
    episodes, _ = imported(FIXTURES / "terminal-bench", "more.csv", "--name", "mine", "--name", "mine")
    assert [one.key for one in episodes if one.task == "fix-total"] == [
        ("mine", "fix-total", 1),
        ("mine", "fix-total", 2),
    ]


def test_sources_that_overlap_count_each_trial_once(imported):
    log, table = FIXTURES / "terminal-bench", FIXTURES / "results.csv"
    episodes, summary = imported(log, table, log / "results.json", log / "fix-total", table)
    assert Counter(one.config for one in episodes) == {"toy-agent/toy-model": 3, "careful": 2, "hasty": 2}
    assert summary["baseline"] == "toy-agent/toy-model"


def test_one_name_cannot_cover_several_configurations(cli):
    error = cli("import", FIXTURES / "results.csv", "--name", "mine", "--out", "out", exit_code=2).stderr
    assert "holds several configurations" in error


def test_a_credit_is_in_every_report(cli, tmp_path):
    (tmp_path / "theirs.csv").write_text("config,task,passed,wait_seconds\na,x,true,60\n")
    printed = cli("import", "theirs.csv", "--out", "out", "--credit", "The Lab, Apache-2.0").stdout
    files = [(tmp_path / "out" / name).read_text() for name in ("summary.md", "report.html")]
    assert all("Results: The Lab, Apache-2.0" in text for text in (printed, *files))
