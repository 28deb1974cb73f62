import socket
import threading

import pytest

import harness
from harness.config import Config
from harness.runner.plan import blocks
from harness.suite import load_suite
from tests.support.files import INSTANT, ROOT, write_files
from tests.support.wire import FINISH, turn

MOCK = {"mock": INSTANT}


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


def test_an_unreachable_endpoint_gets_one_message_and_the_others_go_on(cli, config_for, quick_mock):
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
        return [
            "".join(slot.config for slot in block) for block in blocks(config, load_suite(["builtin"], ROOT), set())
        ]

    assert order(0) == order(0) != order(1)
    assert {"".join(sorted(block)) for block in order(0)} == {"abc"}
    assert {block[0] for block in order(0)} == set("abc")
