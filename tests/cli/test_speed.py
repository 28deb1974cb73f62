import json

import pytest

from tests.support.files import INSTANT, write_config
from tests.support.server import refuses
from tests.support.wire import APIS, turn


def speed(cli, tmp_path, configs, *options, exit_code=0):
    result = cli("speed", write_config(tmp_path, configs), "--out", "out", *options, exit_code=exit_code)
    return result, json.loads((tmp_path / "out/speed.json").read_text())


def test_it_finds_the_shape_of_the_mocks_batching(cli, tmp_path):
    """Only what no busy machine can change. `python -m benchmarks batching` compares the curve with its settings."""
    mock = {
        "tokens_per_second": 100,
        "ttft_seconds": 0,
        "max_batch": 2,
        "batch_slowdown": 2,
        "prefill_tokens_per_second": 2000,
    }
    options = ["--concurrency", "1,4", "--prompt-tokens", "30,1000", "--output-tokens", "30", "--requests", "1"]
    result, summary = speed(cli, tmp_path, {"<b>m": {"mock": mock}}, *options)
    levels = {(level["prompt_tokens"], level["concurrency"]): level for level in summary["levels"]}
    assert levels[1000, 1]["ttft_seconds"]["p50"] >= levels[1000, 1]["input_tokens"] / 2000 > 0.45
    assert levels[30, 4]["ttft_seconds"]["p90"] > 0.7, (
        "two of the four wait for a batch that streams at a third of the speed"
    )
    assert levels[30, 4]["total_tokens_per_second"] < 100
    assert (levels[30, 4]["requests"], levels[30, 4]["output_tokens"], levels[30, 4]["cost_usd"] > 0) == (4, 30, True)
    assert "<b>m (simulated), 1,000-token prompt" in result.stdout
    assert summary["curves"][0]["knee"] == {"above_users": 1, "at_users": 4, "sign": "ttft"}
    assert "30-token prompt: the knee is between 1 and 4 users" in result.stdout
    assert "<b>m" not in (tmp_path / "out/speed.html").read_text()


def test_it_works_on_every_api_and_the_websocket(cli, tmp_path, quick_mock):
    configs = {api: {"mock": INSTANT, "api": api} for api in APIS}
    configs["socket"] = {"mock": INSTANT, "api": "openai-responses", "transport": "websocket"}
    _, summary = speed(cli, tmp_path, configs, "--concurrency", "2", "--prompt-tokens", "50")
    assert [(level["errors"], level["output_tokens"]) for level in summary["levels"]] == [(0, 256)] * 4
    assert max(level["input_tokens"] for level in summary["levels"]) < 150, "no request carries an earlier one"


def test_errors_are_counted_and_not_retried_and_no_prompt_repeats(cli, serve, tmp_path):
    server = serve(turn(text="Hello"), refuses(429, "Slow down"), turn(text="Hello"))
    configs = {"real": {"api": "openai-chat", "model": "m", "base_url": server.url}}
    result, summary = speed(cli, tmp_path, configs, "--concurrency", "1", "--prompt-tokens", "50")
    [level] = summary["levels"]
    assert (level["requests"], level["errors"], level["cost_usd"]) == (3, 1, None)
    assert "Slow down" in result.stdout
    assert len({request["messages"][1]["content"][:12] for request in server.requests}) == len(server.requests) == 3
    assert "already holds" in cli("speed", "--out", "out", exit_code=2).stderr


def test_a_bad_key_ends_the_test_at_once(cli, serve, tmp_path):
    server = serve(refuses(401))
    _, summary = speed(cli, tmp_path, {"real": {"api": "anthropic", "model": "m", "base_url": server.url}}, exit_code=3)
    assert (len(server.requests), summary["complete"]) == (1, False)


@pytest.mark.parametrize("levels", ["0", "1,x", "", "9999"])
def test_bad_levels_are_refused(cli, levels):
    assert "--concurrency" in cli("speed", "--concurrency", levels, exit_code=2).stderr
