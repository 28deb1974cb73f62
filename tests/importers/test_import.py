import json
import shutil
from collections import Counter

import pytest

import harness
from tests.support.files import shared, write_files

CLEAN = "config,task,trial,passed,wait_seconds,cost_usd\nslow,café,1,true,1200.5,0.25\nquick,café,1,false,30,\n"
EUROPEAN = "config;task;trial;passed;wait_seconds;cost_usd\nslow;café;1;WAHR;1.200,5;0,25\nquick;café;1;FALSCH;30;\n"


@pytest.fixture
def bring(cli, tmp_path):
    def run(*sources, out="out"):
        cli("import", *sources, "--out", out)
        return harness.load(out).episodes, json.loads((tmp_path / out / "summary.json").read_text())

    return run


@pytest.mark.parametrize(
    "saved",
    [
        CLEAN.encode(),
        CLEAN.replace("\n", "\r\n").encode("utf-8-sig"),
        CLEAN.replace(",", "\t").encode("utf-16"),
        CLEAN.encode("cp1252"),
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
    ids=range(10),
)
def test_a_table_reads_the_same_however_it_was_saved(bring, tmp_path, saved):
    (tmp_path / "table").write_bytes(saved)
    episodes, summary = bring("table")
    assert [(*one.key, one.outcome, one.wait_seconds, one.cost_usd) for one in episodes] == [
        ("slow", "café", 1, "solved", 1200.5, 0.25),
        ("quick", "café", 1, "silent", 30, None),
    ]
    assert (summary["baseline"], summary["basis"], summary["configs"][0]["valid_call_rate"]) == (
        "slow",
        "imported",
        None,
    )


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
        ("PK\x03\x04", "Save the sheet as CSV"),
        (
            '{"config": "a", "task": "t", "passed": true, "outcome": "silent", "wait_seconds": 1}',
            "`passed` is true but",
        ),
    ],
    ids=range(14),
)
def test_a_bad_table_names_the_line_and_writes_nothing(cli, tmp_path, text, message):
    write_files(tmp_path, {"table.csv": text})
    error = cli("import", "table.csv", "--out", "out", exit_code=2).stderr
    assert message in error and "table.csv" in error
    assert not (tmp_path / "out").exists()


def test_options_errors_and_a_second_import(bring, cli, tmp_path):
    rows = 'config,task,outcome,wait_seconds,hand_minutes\na,t,solved,"1,200",8\na,t,error,,8\nb,t,admitted,60,8\n'
    write_files(tmp_path, {"t.csv": rows})
    episodes, summary = bring("t.csv", "--decimal", ".", "--baseline", "b", "--set", "attention=0.5")
    assert [one.trial for one in episodes] == [1, 2, 1]
    assert [(one["name"], one["user_minutes"], one["errors"]) for one in summary["configs"]] == [
        ("b", 10.3, 0),
        ("a", 13, 1),
    ]
    assert summary["comparisons"][0]["against"] == "b"
    assert harness.rank("out", attention=0).configs[0].name == "a"
    assert "already holds a run" in cli("import", "t.csv", "--out", "out", exit_code=2).stderr


def test_the_golden_values_of_terminal_bench(bring):
    _, summary = bring(shared("terminal-bench.csv"), "--baseline", "droid-opus-4.1")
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


def test_the_golden_pass_hat_k_of_tau_bench_which_has_no_times(bring):
    _, summary = bring(shared("tau-bench-airline.csv"), "--no-wait")
    [config] = summary["configs"]
    assert config["pass_hat_k"] == pytest.approx({"1": 0.42, "2": 0.2733, "3": 0.22, "4": 0.2}, abs=1e-4)
    assert config["wait_minutes"] is None
    assert any("Waiting is left out" in warning for warning in summary["warnings"])


def test_a_terminal_bench_run(bring):
    [config] = bring(shared("logs/terminal-bench"), "--name", "droid")[1]["configs"]
    assert (config["name"], config["solved_rate"], config["wait_minutes"]) == (
        "droid",
        39 / 80,
        pytest.approx(4.538, abs=1e-3),
    )
    assert config["cost_usd"] is None


def test_harbor_trials(cli):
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


def test_inspect_logs_in_each_format(bring, tmp_path):
    [one], _ = bring(shared("logs/inspect/log_read_sample.eval"))
    assert (one.outcome, one.wait_seconds, one.cost_usd) == ("solved", 0.3, None)
    plain, zstd = (
        bring(shared(f"logs/inspect/{name}"), out=name)[0] for name in ("popularity.json", "popularity-zstd.eval")
    )
    assert plain == zstd
    assert [(one.config, one.outcome) for one in plain] == [
        ("openai/gpt-4o-mini", word) for word in ("solved", "solved", "silent")
    ]
    (tmp_path / "both").mkdir()
    for name in ("popularity.json", "popularity-zstd.eval"):
        shutil.copy(shared(f"logs/inspect/{name}"), tmp_path / "both")
    assert bring("both", out="once")[0] == plain


def test_a_trial_counts_once_and_what_it_lacks_stays_unknown(bring, cli, tmp_path):
    times = {"agent_started_at": "2026-01-01T00:00:00+00:00", "agent_ended_at": "2026-01-01T00:02:00+00:00"}
    trials = [
        {"id": "1", "task_id": "t", "is_resolved": True, **times},
        {"id": "2", "task_id": "u", "is_resolved": None},
    ]
    files = {"run/results.json": {"results": trials, "accuracy": 0.5}, "run/t/t.1/results.json": trials[0]}
    files["run/run_metadata.json"] = {"agent_name": "agent", "model_name": "model"}
    write_files(tmp_path, {name: json.dumps(value) for name, value in files.items()})
    episodes, summary = bring("run")
    assert [(one.config, one.outcome, one.wait_seconds) for one in episodes] == [
        ("agent/model", "solved", 120),
        ("agent/model", "silent", None),
    ]
    assert summary["configs"][0]["wait_minutes"] == 2
    write_files(tmp_path, {"run/cut.eval": "PK"})
    assert "cut.eval: cannot be read" in cli("import", "run", "--out", "again", exit_code=2).stderr
