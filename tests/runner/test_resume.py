import json
import random
import resource
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

import harness
from harness.store import RunWriter
from tests.support.files import INSTANT, write_config, write_files, write_task
from tests.support.server import refuses
from tests.support.wire import FINISH, FIX, turn

MOCK = {"mock": INSTANT}
PRICES = {"prices": {"input": 10_000, "output": 0}}  # a scripted turn reads 100 tokens, so it costs a dollar


def test_the_same_command_retries_errors_and_repeats_nothing_else(cli, serve, config_for, tmp_path):
    server = serve(turn(FINISH), refuses(401), turn(FIX, FINISH))
    config = config_for(server.url, trials=3, concurrency=1)
    cli("run", config, "--out", "out", exit_code=3)
    with (tmp_path / "out/episodes.jsonl").open("a") as file:
        file.write('{"config": "real", "ta')
    cli("run", config, "--out", "out")
    assert [one.outcome for one in harness.load("out").episodes] == ["silent", "solved", "solved"]
    assert "was measured on" in cli("run", config, "--out", "out").stderr
    assert len(server.requests) == 4


def test_a_changed_model_or_task_is_not_mixed_into_a_run(cli, serve, config_for, calc):
    server = serve(turn(FINISH))
    cli("run", config_for(server.url), "--out", "out")
    write_files(calc, {"instruction.md": "Fix add."})
    error = cli("run", config_for(server.url, model="n"), "--out", "out", exit_code=2).stderr
    assert "`model` of `real` was 'm' and is now 'n'; task `calc` has changed" in error


def test_two_runs_cannot_write_one_directory(cli, calc, tmp_path):
    writer = RunWriter(tmp_path / "out")
    assert "another run" in cli("run", write_config(tmp_path, {"m": MOCK}), "--out", "out", exit_code=2).stderr
    writer.close()


def test_an_interrupted_run_reports_what_it_has_and_fails_nothing(serve, config_for, tmp_path):
    server = serve(turn(FIX, FINISH), turn(("run_command", {"command": "sleep 100"})))
    config = config_for(server.url, settings=PRICES, trials=3, concurrency=1)
    command = [sys.executable, "-m", "harness", "run", config, "--out", "out"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as process:
        while len(server.requests) < 2 and process.poll() is None:
            time.sleep(0.05)
        time.sleep(0.3)
        process.send_signal(signal.SIGINT)
        _, errors = process.communicate(timeout=60)
    assert process.returncode == 130
    assert "Traceback" not in errors
    [config] = json.loads((tmp_path / "out/summary.json").read_text())["configs"]
    assert (config["episodes"], config["solved_rate"], config["not_run"]) == (1, 1, 2)
    assert config["spent_usd"] == 2, "the episode that was cut had been paid for too"


def stored_lines(folder="out"):
    """Those that are whole."""
    path = Path(folder, "episodes.jsonl")
    return path.read_bytes().split(b"\n")[:-1] if path.exists() else []


@pytest.mark.slow
def test_a_run_that_is_killed_again_and_again_loses_and_repeats_nothing(cli, serve, config_for):
    server, rng, signs = serve([0.02, *turn(FIX, FINISH)]), random.Random(0), [9, signal.SIGTERM, 9]
    config, kept = config_for(server.url, settings=PRICES, trials=24, concurrency=3), []
    for sign in signs:
        target = len(server.requests) + rng.randint(3, 6)
        with subprocess.Popen([sys.executable, "-m", "harness", "run", config, "--out", "out"]) as process:
            while len(server.requests) < target and process.poll() is None:
                time.sleep(0.005)
            time.sleep(rng.uniform(0, 0.1))
            process.send_signal(sign)
        assert process.returncode == (130 if sign == signal.SIGTERM else -9)
        assert stored_lines()[: len(kept)] == kept
        kept = stored_lines()
    assert 0 < len(kept) < 24
    cli("report", "out", exit_code=3)

    asked = len(server.requests)
    cli("run", config, "--out", "out")
    assert len(server.requests) - asked == 24 - len(kept)
    assert stored_lines()[: len(kept)] == kept and len(stored_lines()) == 24
    run = harness.load("out")
    assert {(one.trial, one.outcome) for one in run.episodes} == {(trial, "solved") for trial in range(1, 25)}
    assert all(run.transcript(one).diff for one in run.episodes)
    assert 24 < harness.rank(run).configs[0].spent_usd <= len(server.requests) <= 24 + 3 * len(signs)


def test_a_disk_that_fills_up_loses_nothing_finished(cli, serve, config_for):
    server = serve(turn(FIX, FINISH))
    config, most = config_for(server.url, trials=18, concurrency=1), (20_000, 20_000)
    command = [sys.executable, "-B", "-m", "harness", "run", config, "--out", "out"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        while not server.requests and process.poll() is None:
            time.sleep(0.005)
        resource.prlimit(process.pid, resource.RLIMIT_FSIZE, most)
        errors = process.stderr.read()
    assert process.returncode == 3
    assert "episodes.jsonl: cannot be written" in errors and "Traceback" not in errors
    assert 0 < len(kept := stored_lines()) < 18
    cli("run", config, "--out", "out")
    assert stored_lines()[: len(kept)] == kept
    assert (len(stored_lines()), len(server.requests)) == (18, 19)


def test_more_trials_tasks_and_configurations_extend_a_run(cli, serve, config_for, tmp_path):
    server = serve(turn(FINISH))
    cli("run", config_for(server.url), "--out", "out")
    write_task(tmp_path / "second")
    other = {"other": {"api": "openai-chat", "model": "n", "base_url": server.url}}
    cli("run", config_for(server.url, other, trials=2, tasks=["calc", "second"]), "--out", "out")
    assert len(harness.load("out").episodes) == len(server.requests) == 8


def test_lowering_trials_after_an_error_in_the_dropped_trial_completes_the_run(cli, serve, config_for):
    server = serve(turn(FIX, FINISH), turn(FIX), refuses(401), turn(FIX, FINISH))
    cli("run", config_for(server.url, settings=PRICES, trials=2, concurrency=1), "--out", "out", exit_code=3)
    cli("run", config := config_for(server.url, settings=PRICES, trials=1), "--out", "out")
    [result] = harness.rank("out").configs
    assert (result.episodes, result.errors, result.not_run, result.spent_usd) == (1, 0, 0, 2)

    cli("run", config, "--out", "more")
    cli("report", "out", "more", "--out", "both")
    [result] = harness.rank("both").configs
    assert (result.episodes, result.errors, result.not_run, result.spent_usd) == (2, 0, 0, 3)


def test_prices_and_task_sizes_can_be_corrected_without_measuring_again(cli, serve, config_for, calc):
    server = serve(turn(FIX), turn(FINISH))
    cli("run", config_for(server.url), "--out", "out")
    assert harness.rank("out").configs[0].cost_usd is None
    write_files(calc, {"task.toml": "hand_minutes = 50"})
    for price in (10_000, 30_000, 30_000):
        cli("run", config_for(server.url, settings={"prices": {"input": price, "output": 0}}), "--out", "out")
        summary = json.loads(Path("out/summary.json").read_text())
        assert (summary["configs"][0]["cost_usd"], summary["by_hand_minutes"]) == (2 * price / 10_000, 50)
    assert len(server.requests) == 2


def test_another_version_reports_on_a_run_but_does_not_add_to_it(cli, serve, config_for):
    url = serve(turn(FINISH)).url
    cli("run", config_for(url), "--out", "out")
    info = json.loads(Path("out/run.json").read_text())
    Path("out/run.json").write_text(json.dumps({**info, "versions": {"breakeven": "0.0.1"}}))
    cli("run", config_for(url), "--out", "out")
    assert "was version 0.0.1" in cli("run", config_for(url, trials=2), "--out", "out", exit_code=2).stderr
