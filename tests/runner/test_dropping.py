"""A configuration that cannot finish is taken out of the config, and the run goes on without it."""

import json
from pathlib import Path

import pytest

import harness
from tests.support.files import INSTANT, write_config
from tests.support.server import refuses
from tests.support.wire import FINISH, turn

pytestmark = pytest.mark.usefixtures("quick_mock")


def names_in(folder):
    return [config["name"] for config in json.loads(Path(folder, "summary.json").read_text())["configs"]]


def test_a_configuration_with_results_can_be_dropped_and_put_back_only_unchanged(cli, serve, calc, tmp_path):
    server = serve(turn(FINISH), refuses(401), turn(FINISH))
    real = {"api": "openai-chat", "base_url": server.url, "model": "m"}

    def run(exit_code=0, **others):
        config = write_config(tmp_path, {**others, "kept": {"mock": INSTANT}}, trials=2, concurrency=1)
        return cli("run", config, "--out", "out", exit_code=exit_code)

    run(3, real=real)
    run()
    run()
    assert names_in("out") == ["kept"]
    assert "no longer in the config: real" in Path("out/summary.md").read_text()
    assert [one.outcome for one in harness.load("out").episodes if one.config == "real"] == ["silent", "error"]
    assert "`model` of `real` was 'm'" in run(2, real={**real, "model": "n"}).stderr
    run(real=real)
    assert sorted(names_in("out")) == ["kept", "real"]
    assert len(server.requests) == 3


def test_a_dropped_configuration_stays_out_of_a_merge_and_of_the_gate(cli, calc, tmp_path):
    kept = {"kept": {"mock": INSTANT}}
    cli("run", write_config(tmp_path, {**kept, "gone": {"mock": INSTANT}}, trials=1), "--out", "one")
    for out in ("one", "two"):
        cli("run", write_config(tmp_path, kept, trials=2), "--out", out)
    cli("report", "two", "one", "--out", "both")
    assert names_in("both") == ["kept"]
    cli("gate", "both", "--min-solved-rate", "0.01")
