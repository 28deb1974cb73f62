"""A report of imported results claims only what their source said."""

from pathlib import Path

import harness
from harness.report.tables import decision, results


def imported(cli, text, exit_code=0):
    Path("results.csv").write_text(text)
    output = cli("import", "results.csv", "--out", "run", exit_code=exit_code).output
    return harness.rank(harness.load("run")), output


def test_a_failure_of_unknown_kind_is_not_shown_as_silent_or_admitted(cli):
    rows = "bare,1,1,,9\nbare,2,0,,9\ntold,1,1,,9\ntold,2,0,silent,9\n"
    summary, _ = imported(cli, f"config,task,passed,outcome,wait_seconds\n{rows}")
    assert decision.reliability(summary).rows == [["bare", "unknown", "unknown"], ["told", "50%", "0%"]]


def test_with_no_kind_known_there_is_no_table_of_kinds(cli):
    imported(cli, "config,task,passed,wait_seconds\na,1,0,9\n")
    assert "Admitted failures" not in Path("run/report.html").read_text()


def test_tasks_that_take_the_assumed_size_are_counted(cli):
    summary, _ = imported(cli, "config,task,passed,wait_seconds,hand_minutes\na,1,1,9,5\na,2,1,9,\na,3,1,9,\n")
    assert (summary.tasks, summary.unsized_tasks) == (3, 2)


def test_results_with_no_task_in_common_each_get_their_own_figures(cli):
    rows = "a,1,1,60,2\na,2,0,120,4\nb,3,1,30,1\n"
    summary, output = imported(cli, f"config,task,passed,wait_seconds,cost_usd\n{rows}")
    assert results.unranked(summary).rows == [["a", "2", "50%", "1.50", "$3.00"], ["b", "1", "100%", "0.50", "$1.00"]]
    assert "$3.00" in output and "$3.00" in Path("run/summary.md").read_text()


def test_a_pair_with_no_times_has_an_unknown_difference_in_waiting(cli):
    Path("results.csv").write_text("config,task,passed\na,1,1\nb,1,0\n")
    cli("import", "results.csv", "--out", "run", "--no-wait")
    table = results.comparisons(harness.rank(harness.load("run")))
    assert table.rows[0][table.header.index("Waiting")] == "unknown"
