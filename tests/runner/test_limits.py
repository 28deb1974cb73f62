import json
import time
from itertools import pairwise
from pathlib import Path

import pytest

import harness
from tests.support.files import INSTANT
from tests.support.server import DROP, refuses
from tests.support.wire import DONE, FINISH, FIX, chunk, message_start, piece, turn

MOCK = {"mock": INSTANT}
PRICES = {"prices": {"input": 10_000, "output": 0}}  # a scripted turn reads 100 tokens, so it costs a dollar


@pytest.fixture
def pair(serve, config_for):
    """Two configurations on one server."""

    def write(*answers, settings=PRICES, **run):
        server = serve(*answers)
        other = {"other": {"api": "openai-chat", "model": "n", "base_url": server.url, **settings}}
        return config_for(server.url, other, settings=settings, **run)

    return write


def trials(folder="out"):
    episodes = harness.load(folder).episodes
    return [sorted(one.trial for one in episodes if one.config == name) for name in ("real", "other")]


@pytest.mark.parametrize("budget", [{"budget_usd": 7}, {"budget_tokens": 7 * 120}])
def test_a_budget_is_not_passed_and_leaves_the_configurations_paired(cli, pair, budget):
    config = pair(turn(FINISH), trials=20, concurrency=16, **budget)
    for _ in range(2):  # a resumed run remembers what was spent
        result = cli("run", config, "--out", "out", exit_code=3)
        assert "Stopped at the budget" in result.stderr and "partial, with 17 episodes not run" in result.stdout
        assert trials() == [[1, 2, 3], [1, 2, 3]]


def test_what_failed_requests_cost_counts_against_the_budget(cli, serve, config_for):
    server = serve([message_start(), 0.05, DROP])
    settings = {"api": "anthropic", "max_retries": 1, **PRICES}
    cli("run", config_for(server.url, settings=settings, trials=9, budget_usd=3.5), "--out", "out", exit_code=3)
    assert harness.rank("out").configs[0].spent_usd == len(server.requests) == 4


def test_an_unknown_cost_is_not_free(cli, pair):
    uncounted = [piece(0, "a", "finish", json.dumps(FINISH[1])), chunk("tool_calls"), DONE]
    assert "is not known" in cli("run", pair(uncounted, settings={}, budget_usd=9), "--out", "out", exit_code=2).stderr
    assert "not reported" in cli("run", pair(uncounted, trials=5, budget_usd=9), "--out", "out", exit_code=3).stderr
    assert trials() == [[1], [1]]


def test_a_time_limit_ends_the_run_paired_and_the_same_command_goes_on(cli, pair):
    config = pair([0.5, *turn(FINISH)], trials=200, concurrency=3, max_run_seconds=3)
    assert "max_run_seconds" in cli("run", config, "--out", "out", exit_code=3).stderr
    real, other = trials()
    assert real == other
    cli("run", config, "--out", "out", exit_code=3)
    assert len(trials()[0]) > len(real)


def test_work_that_the_clock_cuts_is_not_run_and_no_failure(cli, pair, monkeypatch):
    monkeypatch.setattr("harness.runner.budget.LEAST_GRACE_SECONDS", 0)
    cli("run", pair([chunk(content="Hmm"), 600], max_run_seconds=2), "--out", "out", exit_code=3)
    assert [(one.episodes, one.not_run) for one in harness.rank("out").configs] == [(0, 1), (0, 1)]


def test_a_configurations_concurrency_is_capped(cli, serve, config_for):
    active, seen = [], []

    def answer(body):
        active.append(body)
        seen.append(len(active))
        time.sleep(0.3)
        active.pop()
        return turn(FINISH)

    cli("run", config_for(serve(answer).url, settings={"concurrency": 2}, trials=8, concurrency=8), "--out", "out")
    assert max(seen) == 2


def test_requests_are_paced_and_the_pause_is_not_the_models_time(cli, serve, config_for):
    config = config_for(serve(turn(FINISH)).url, settings={"requests_per_minute": 60}, trials=3)
    cli("run", config, "--out", "out")
    episodes = harness.load("out").episodes
    starts = sorted(one.turns[0].started_at for one in episodes)
    assert all((later - earlier).total_seconds() > 0.75 for earlier, later in pairwise(starts))
    last = max(episodes, key=lambda one: one.turns[0].started_at)
    assert last.wait_seconds < (last.turns[0].started_at - last.started_at).total_seconds()


def test_one_episodes_429_holds_back_the_next(cli, serve, config_for):
    limited, arrivals = refuses(429, headers={"Retry-After": "1"}), []

    def note(answer):
        return lambda body: arrivals.append(time.monotonic()) or answer

    server = serve(note(limited), note(limited), note(turn(FINISH)))
    config = config_for(server.url, settings={"max_retries": 1}, trials=2, concurrency=1)
    cli("run", config, "--out", "out", exit_code=3)
    assert [one.outcome for one in harness.load("out").episodes] == ["error", "silent"]
    assert arrivals[2] - arrivals[1] >= 1


def test_each_message_is_stored_once_and_tool_output_is_capped(play):
    flood = ("run_command", {"command": "yes | head -c 900000"})
    steps = [turn(("search", {"pattern": f"word{number}"})) for number in range(8)]
    play(turn(flood, text="Said once."), *steps, turn(FINISH), limits={"max_tool_output_chars": 1000})
    stored = "".join(path.read_text() for path in Path("out").rglob("*.json*"))
    assert stored.count("Said once.") == 1 and len(stored) < 40_000


def test_a_name_that_two_hosts_answer_is_warned_of(play):
    def at(host, *calls):
        return [part.replace(b'"model": "m"', b'"model": "m", "provider": "%s"' % host) for part in turn(*calls)]

    run = play(at(b"east", FIX), at(b"west", FINISH))
    assert [(one.model, one.provider, one.request_id) for one in run.episode.turns] == [
        ("m", "east", "r1"),
        ("m", "west", "r1"),
    ]
    assert "more than one model or host answered (m at east and m at west)" in run.result.stdout


def test_a_report_that_cannot_be_written_fails_the_job(play):
    Path("out/report.html").mkdir(parents=True)
    assert "report.html: cannot be written" in play(turn(FINISH), exit_code=3).result.stderr
