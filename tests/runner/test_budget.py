"""A budget is a ceiling: it is checked before every request."""

import itertools
import json
from pathlib import Path

import pytest

import harness
from tests.support.files import write_config
from tests.support.server import DROP
from tests.support.wire import FINISH, FIX, chunk, message_start, turn

PRICES = {"prices": {"input": 10_000, "output": 0}}  # a scripted turn reads 100 tokens, so it costs a dollar


def endless():
    numbers = itertools.count()
    return lambda body: turn(("read_file", {"path": f"{next(numbers)}.py"}))


@pytest.mark.parametrize("budget", [{"budget_usd": 10}, {"budget_tokens": 10 * 120}])
def test_episodes_that_cost_more_than_the_first_stop_at_the_budget(cli, serve, config_for, budget):
    server = serve(turn(FIX, FINISH), endless())
    config = config_for(server.url, settings=PRICES, trials=8, concurrency=3, **budget)
    assert "Stopped at the budget" in cli("run", config, "--out", "out", exit_code=3).stderr
    assert 10 <= len(server.requests) < 10 + 3
    [result] = harness.rank("out").configs
    assert (result.episodes, result.solved_rate, result.errors, result.not_run) == (1, 1, 0, 7)
    assert result.spent_usd == len(server.requests)


def test_what_a_cut_episode_spent_still_counts_on_resume(cli, serve, config_for):
    server = serve(endless())
    for budget, requests in ((3, 3), (3, 3), (5, 5)):
        cli("run", config_for(server.url, settings=PRICES, budget_usd=budget), "--out", "out", exit_code=3)
        assert len(server.requests) == requests and not harness.load("out").episodes
    server.answers = [turn(FIX, FINISH)]
    cli("run", config_for(server.url, settings=PRICES, budget_usd=6), "--out", "out")
    assert harness.rank("out").configs[0].spent_usd == 6


def test_a_retry_is_not_sent_past_the_budget(cli, serve, config_for):
    server = serve([message_start(), 0.05, DROP])
    settings = {"api": "anthropic", "max_retries": 5, **PRICES}
    cli("run", config_for(server.url, settings=settings, budget_usd=2), "--out", "out", exit_code=3)
    assert len(server.requests) == 2 and not harness.load("out").episodes


def test_a_stream_that_breaks_before_its_count_is_not_free(cli, serve, config_for):
    server = serve([chunk(content="word " * 6000), 0.05, DROP])
    config = config_for(server.url, settings={"max_retries": 5}, budget_tokens=5000)
    for _ in range(2):
        cli("run", config, "--out", "out", exit_code=3)
        assert len(server.requests) == 1


def test_each_shard_stops_at_its_part_of_the_budget(cli, serve, config_for, suite):
    server = serve(endless())
    config = config_for(server.url, settings=PRICES, tasks=suite, budget_usd=6)
    for shard in (1, 2):
        cli("run", config, "--out", f"shard{shard}", "--shard", f"{shard}/2", exit_code=3)
        assert len(server.requests) == 3 * shard


def test_speed_stops_at_the_budget_within_a_level(cli, serve, config_for):
    server = serve(turn(text="Some words."))
    config = config_for(server.url, settings=PRICES, budget_usd=8)
    levels = ["--concurrency", "1,2", "--prompt-tokens", "100", "--requests", "5"]
    assert "Stopped at the budget" in cli("speed", config, *levels, "--out", "out", exit_code=3).stderr
    assert 8 <= len(server.requests) < 8 + 2
    assert [level["concurrency"] for level in json.loads(Path("out/speed.json").read_text())["levels"]] == [1]


def test_check_stops_at_the_budget(cli, serve, calc, tmp_path):
    server = serve(turn(("read_file", {"path": "README.md"})))
    settings = {"api": "openai-chat", "model": "m", "base_url": server.url, **PRICES}
    config = write_config(tmp_path, dict.fromkeys("abc", settings), budget_usd=1.5)
    assert "c: Stopped at the budget" in cli("check", config, exit_code=3).stdout
    assert len(server.requests) == 2
