import json
import signal
import socket
import subprocess
import sys
import threading
import time

import pytest

import harness
from harness.config import Config
from harness.runner.plan import blocks
from harness.store import RunWriter
from harness.suite import load_suite
from tests.support.files import INSTANT, ROOT, write_config, write_files
from tests.support.server import refuses
from tests.support.wire import FINISH, FIX, turn

MOCK = {"mock": INSTANT}


@pytest.fixture
def config_for(tmp_path, calc, any_sandbox):
    def write(url, more=None, model="m", **run):
        configs = {"real": {"api": "openai-chat", "model": model, "base_url": url}, **(more or {})}
        return write_config(tmp_path, configs, sandbox=any_sandbox.name, **run)

    return write


def test_a_missing_key_stops_everything_before_a_request(cli, serve, config_for, tmp_path):
    server = serve(turn(FINISH))
    config = config_for(server.url, {"paid": {"api": "anthropic", "model": "m"}})
    assert "ANTHROPIC_API_KEY" in cli("run", config, "--out", "out", exit_code=2).stderr
    assert not server.requests
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"solution/calc.py": "add = max"}, "the solution fails"),
        ({"workspace/calc.py": "from operator import add"}, "the untouched workspace passes"),
        ({"tests/test_calc.py": ""}, "no hidden test ran"),
        ({"task.toml": "dificulty = 'hard'"}, "Did you mean `difficulty`?"),
        ({"instruction.md": "\n"}, "the file is empty"),
    ],
)
def test_a_broken_task_stops_everything_before_a_request(cli, serve, config_for, calc, tmp_path, files, message):
    server = serve(turn(FINISH))
    write_files(calc, files)
    error = cli("run", config_for(server.url), "--out", "out", exit_code=2).stderr
    assert message in error and str(calc) in error
    assert not server.requests
    assert not (tmp_path / "out").exists()


def test_an_unreachable_endpoint_gets_one_message_and_the_others_go_on(cli, config_for):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        config = config_for(f"http://127.0.0.1:{closed.getsockname()[1]}/v1", {"mock": MOCK}, trials=3, concurrency=1)
        result = cli("run", config, "--out", "out", exit_code=3)
    assert result.stderr.count("cannot reach") == 1
    assert "Check `base_url`" in result.stderr
    [failed] = [one for one in harness.load("out").episodes if one.config == "real"]
    assert len(failed.failed_attempts) == 2
    assert harness.rank("out").config("mock").episodes == 3


def test_episodes_run_at_once_and_each_is_on_disk_when_it_ends(cli, serve, config_for, tmp_path):
    together, seen = threading.Barrier(2, timeout=30), []

    def meet(body):
        together.wait()
        return turn(FINISH)

    def look(body):
        seen.append(len((tmp_path / "out/episodes.jsonl").read_text().splitlines()))
        return turn(FINISH)

    cli("run", config_for(serve(meet, meet, look).url, trials=3, concurrency=2), "--out", "out")
    assert seen[0] >= 1


def test_the_configurations_take_turns_in_a_seeded_order():
    def order(seed):
        config = Config(run={"seed": seed}, configs=dict.fromkeys("abc", MOCK))
        return ["".join(name for name, _, _ in block) for block in blocks(config, load_suite(["builtin"], ROOT), set())]

    assert order(0) == order(0) != order(1)
    assert {"".join(sorted(block)) for block in order(0)} == {"abc"}
    assert {block[0] for block in order(0)} == set("abc")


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


def test_a_budget_stops_the_run_with_the_configurations_paired(cli, calc, tmp_path):
    config = write_config(tmp_path, {"a": MOCK, "b": MOCK}, trials=5, concurrency=1, budget_usd=1e-6)
    assert "budget" in cli("run", config, "--out", "out", exit_code=3).stderr
    assert sorted(one.config for one in harness.load("out").episodes) == ["a", "b"]


@pytest.mark.parametrize("sign", [signal.SIGINT, signal.SIGTERM])
def test_an_interrupted_run_reports_what_it_has_and_fails_nothing(serve, config_for, tmp_path, sign):
    server = serve(turn(FIX, FINISH), turn(("run_command", {"command": "sleep 100"})))
    command = [sys.executable, "-m", "harness", "run", config_for(server.url, trials=3, concurrency=1), "--out", "out"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as process:
        while len(server.requests) < 2 and process.poll() is None:
            time.sleep(0.05)
        time.sleep(0.3)
        process.send_signal(sign)
        _, errors = process.communicate(timeout=60)
    assert process.returncode == 130
    assert "Traceback" not in errors
    [config] = json.loads((tmp_path / "out/summary.json").read_text())["configs"]
    assert (config["episodes"], config["solved_rate"], config["not_run"]) == (1, 1, 2)
