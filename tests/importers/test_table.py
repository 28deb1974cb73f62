from collections import Counter
from pathlib import Path

import pytest

from harness.importers.table import read_table
from tests.support.files import shared, write_files

CLEAN = "config,task,trial,passed,wait_seconds,cost_usd\nslow,café,1,true,1200.5,0.25\nquick,café,1,false,30,\n"
EUROPEAN = "config;task;trial;passed;wait_seconds;cost_usd\nslow;café;1;WAHR;1.200,5;0,25\nquick;café;1;FALSCH;30;\n"
NOTED = "config,task,passed,wait_seconds,notes\na,t1,true,1,{}\na,t2,true,2,{}\na,t3,false,3,{}\n"
ROW = '{"config": "a", "task": "t", "passed": true, "wait_seconds": 1}\n'
FIXTURES = Path(__file__).parent / "fixtures"


@pytest.mark.parametrize(
    "saved",
    [
        CLEAN.encode(),
        CLEAN.replace("\n", "\r\n").encode("utf-8-sig"),
        CLEAN.replace(",", "\t").encode("utf-16"),
        CLEAN.encode("utf-16-le"),
        CLEAN.encode("utf-16-be"),
        CLEAN.encode("cp1252"),
        CLEAN.replace("cost_usd", "cost_usd\0\0").encode(),
        "".join(f"| {line.replace(',', ' | ')} |\n" for line in CLEAN.splitlines()).encode(),
        EUROPEAN.replace("cost_usd", "cost_usd;Notes (mine, theirs)").encode(),
        ("By config, task and trial\n" + EUROPEAN).encode(),
        ("sep=;\nResults, March;;\n\n" + EUROPEAN + ";;;;;\n").encode(),
        CLEAN.replace("config,task", "Config, Task ")
        .replace("wait_seconds", "Wait (seconds)")
        .replace("true", "Yes")
        .encode(),
        CLEAN.replace("1200.5", '"1,200.50"').replace("0.25", "$0.25").replace(",1,", ",1.0,").encode(),
        "".join(f",{line},note\n" for line in CLEAN.splitlines()).encode(),
        (CLEAN[:-1] + "N/A\n" + CLEAN.splitlines()[0]).encode(),
        b'{"config": "slow", "task": "caf\\u00e9", "passed": true, "wait_seconds": 1200.5, "cost_usd": 0.25}\n\n'
        b'{"Config": "quick", "task": "caf\\u00e9", "outcome": "Silent", "wait_seconds": 30, "cost_usd": null}',
    ],
    ids=[
        "plain",
        "bom and crlf",
        "utf-16 and tabs",
        "utf-16-le",
        "utf-16-be",
        "windows-1252",
        "padded with nul",
        "bars",
        "a comma in a heading",
        "a title that names columns",
        "european with a title",
        "other spellings",
        "formatted numbers",
        "other columns",
        "the header twice",
        "jsonl",
    ],
)
def test_a_table_reads_the_same_however_it_was_saved(tmp_path, saved):
    (tmp_path / "table").write_bytes(saved)
    trials = read_table(tmp_path / "table", decimal=None, no_wait=False)
    assert [(one.config, one.task, one.trial or 1, one.outcome, one.wait_seconds, one.cost_usd) for one in trials] == [
        ("slow", "café", 1, "solved", 1200.5, 0.25),
        ("quick", "café", 1, "silent", 30, None),
    ]


@pytest.mark.parametrize("name", ["results.csv", "results.jsonl"])
def test_every_column_reaches_the_stored_run(imported, name):
    episodes, summary = imported(FIXTURES / name)
    assert [(*one.key, one.outcome, one.wait_seconds, one.cost_usd) for one in episodes] == [
        ("careful", "fix-total", 1, "solved", 90.5, 0.25),
        ("careful", "add-tax", 1, "admitted", 240, 0.75),
        ("hasty", "fix-total", 1, "silent", 12, None),
        ("hasty", "add-tax", 2, "error", None, None),
    ]
    assert {(one.task, one.hand_minutes, one.kind, one.difficulty) for one in episodes} == {
        ("fix-total", 10, "bugfix", "routine"),
        ("add-tax", 45, "feature", "hard"),
    }
    assert (summary["baseline"], summary["basis"]) == ("careful", "imported")
    assert summary["configs"][0]["valid_call_rate"] is None


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (CLEAN.replace("wait_seconds", "wait"), "no column `wait_seconds`"),
        (CLEAN.replace("config", "confg"), "no header has the column `config`"),
        (CLEAN.replace("true", "maybe"), "line 2: `passed` is 'maybe'"),
        (CLEAN.replace("30", "-30"), "line 3: `wait_seconds` is '-30'"),
        (CLEAN.replace("30", "inf"), "line 3: `wait_seconds`"),
        (CLEAN.replace("1200.5,0.25", '"1,200",1'), "may be 1200 or 1.2. Say which with --decimal"),
        (CLEAN.replace("1200.5", '"12,5"'), "Use one decimal mark"),
        (CLEAN.replace("1200.5", "1200,5"), "line 2 has 7 cells"),
        (CLEAN.replace("quick", "slow"), "line 3: the same config, task and trial are on line 2"),
        (CLEAN.replace("quick", "Slow"), "one configuration or two"),
        (CLEAN + "Total,,,,1230.5,\n", "line 4: `task` is empty"),
        (CLEAN.splitlines()[0], "holds no results"),
        (NOTED.format('"flaky test', "", ""), "line 2 cannot be read"),
        (NOTED.format("", '"flaky test', '"slow" too'), "line 3 cannot be read"),
        (NOTED.format("", "", '"flaky test').rstrip(), "line 4 cannot be read"),
        (NOTED.format('"flaky test', "", 'a 5"'), "line 2 has an open quote"),
        (NOTED.format("", 'a 5"', "").replace("notes", '"notes'), "line 1 has an open quote"),
        ("config;task;passed;wait_seconds\na;t;1;950\nb;t;1;1.200", "may be 1.2 or 1200. Say which with --decimal"),
        ("config\ttask\tpassed\twait_seconds\nb\tt\t1\t1.200", "line 2: `wait_seconds` is '1.200', which may be"),
        ("# From Monday's run\n" + ROW, "line 1 is a comment"),
        (ROW + "// the rest\n" + ROW, "line 2 is a comment"),
        ("Results\n" + ROW, "line 1 is not JSON"),
        ("PK\x03\x04", "Save the sheet as CSV"),
        (
            '{"config": "a", "task": "t", "passed": true, "outcome": "silent", "wait_seconds": 1}',
            "`passed` is true but",
        ),
    ],
    ids=lambda value: value[-25:],
)
def test_a_bad_table_names_the_line_and_writes_nothing(cli, tmp_path, text, message):
    write_files(tmp_path, {"table.csv": text})
    error = cli("import", "table.csv", "--out", "out", exit_code=2).stderr
    assert message in error and "table.csv" in error
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize("note", ['"one, two\nthree, four, five, six"', '"flaky" test', 'a 5" disk', '"a ""b""\n"'])
def test_quotes_that_lose_no_row_are_accepted(tmp_path, note):
    write_files(tmp_path, {"table.csv": NOTED.format(note, "", note)})
    assert [one.wait_seconds for one in read_table(tmp_path / "table.csv", decimal=None, no_wait=False)] == [1, 2, 3]


@pytest.mark.parametrize(("other", "decimal", "wait"), [("0.5", None, 1.2), ("0,5", None, 1200), ("5", ",", 1200)])
def test_another_number_or_the_option_settles_a_point_between_semicolons(tmp_path, other, decimal, wait):
    write_files(tmp_path, {"table.csv": f"config;task;passed;wait_seconds\na;t;1;1.200\nb;t;1;{other}"})
    assert read_table(tmp_path / "table.csv", decimal, no_wait=False)[0].wait_seconds == wait


def test_a_short_row_that_starts_with_a_numbered_task_is_not_a_comment(tmp_path):
    write_files(tmp_path, {"table.csv": "task,config,passed,wait_seconds,notes\n# Monday\n#12,a,true,1\n"})
    assert [one.task for one in read_table(tmp_path / "table.csv", decimal=None, no_wait=False)] == ["#12"]


def test_the_golden_values_of_terminal_bench(imported):
    _, summary = imported(shared("terminal-bench.csv"), "--baseline", "droid-opus-4.1")
    minutes = [26.80, 27.51, 27.84, 29.16, 31.29, 32.21, 32.69, 33.06, 38.24]
    assert [config["user_minutes"] for config in summary["configs"]] == pytest.approx(minutes, abs=0.006)
    pairs = {frozenset((pair["config"], pair["against"])): pair for pair in summary["comparisons"]}
    first = pairs[frozenset(("droid-gpt-5", "droid-opus-4.1"))]
    assert [first[key] for key in ("delta_minutes", "low", "high", "break_even_minutes")] == pytest.approx(
        [0.7075, -1.173, 2.588, 18.68], rel=1e-3
    )
    assert list(first["waiting"].values()) == pytest.approx([-1.168, -1.611, -0.7242], rel=1e-3)
    sets = {
        ("droid-gpt-5", "droid-opus-4.1"): ["between", 7.994, 549.4],
        ("droid-gpt-5", "droid-sonnet-4"): ["outside", -11.35, 20.40],
        ("droid-opus-4.1", "droid-sonnet-4"): ["between", -4.954, 14.03],
    }
    for names, golden in sets.items():
        shape, *ends = pairs[frozenset(names)]["break_even_interval"].values()
        assert (shape, ends) == (golden[0], pytest.approx(golden[1:], rel=1e-3))
    assert pairs[frozenset(("droid-gpt-5", "droid-sonnet-4"))]["break_even_minutes"] is None
    assert sum(pair["low"] * pair["high"] > 0 for pair in pairs.values()) == 24
    assert Counter(pair["break_even_interval"]["shape"] for pair in pairs.values()) == {
        "between": 22,
        "outside": 9,
        "anything": 5,
    }


def test_the_golden_pass_hat_k_of_tau_bench_which_has_no_times(imported):
    _, summary = imported(shared("tau-bench-airline.csv"), "--no-wait")
    [config] = summary["configs"]
    assert config["pass_hat_k"] == pytest.approx({"1": 0.42, "2": 0.2733, "3": 0.22, "4": 0.2}, abs=1e-4)
    assert config["wait_minutes"] is None
    assert any("Waiting is left out" in warning for warning in summary["warnings"])
