import json
from pathlib import Path

import harness
from tests.support.episodes import series, store

RUN = series("c", "+++e") + series("a", "+" * 12) + series("b", "s" * 12)


def summary_in(folder):
    return json.loads(Path(folder, "summary.json").read_text())


def test_a_run_is_complete_without_its_broken_baseline_and_keeps_its_episodes(cli):
    stored = (store("run", RUN) / "episodes.jsonl").read_bytes()
    cli("report", "run", exit_code=3)
    assert "incomplete: 3 tasks" in Path("run/summary.md").read_text()
    cli("report", "run", "--without", "c")
    summary = summary_in("run")
    assert [summary[key] for key in ("complete", "baseline", "winner", "without")] == [True, "a", "a", ["c"]]
    assert [config["name"] for config in summary["configs"]] == ["a", "b"]
    assert Path("run/episodes.jsonl").read_bytes() == stored


def test_a_merge_keeps_what_its_report_leaves_out(cli):
    cli("report", store("one", RUN), store("two", RUN), "--out", "both", "--without", "c", "--without", "b")
    assert [config["name"] for config in summary_in("both")["configs"]] == ["a"]
    assert len(harness.load("both").episodes) == 2 * len(RUN)


def test_a_wrong_name_or_every_name_is_refused_before_anything_is_written(cli):
    runs = store("one", RUN), store("two", RUN)
    wrong = cli("report", *runs, "--out", "both", "--without", "d", exit_code=2)
    every = cli("report", *runs, "--out", "both", *(f"--without={name}" for name in "abc"), exit_code=2)
    assert "no such configuration" in wrong.stderr
    assert "nothing to rank" in every.stderr
    assert not Path("both").exists()
