"""Timing and counting, on events whose arrival times are given, so that every figure has one right value."""

import asyncio
import json
import time

import pytest

from harness.config import EndpointConfig
from harness.endpoints import LoopMonitor
from harness.endpoints.client import CONVERSATIONS
from harness.endpoints.transport.sse import EventFramer
from harness.records import FailedAttempt, Turn
from tests.support.episodes import episode, summary_of
from tests.support.server import DROP, refuses
from tests.support.wire import (
    APIS,
    DONE,
    FINISH,
    block,
    block_delta,
    chunk,
    completed,
    message_end,
    message_start,
    piece,
    sse,
    turn,
    usage,
)


def timed(api, *arrivals):
    """The turn for these (seconds, bytes) pairs, with the request sent at 0."""
    parser, framer = CONVERSATIONS[api](EndpointConfig(api=api, model="m"), [], "").parser(), EventFramer()
    for at, data in arrivals:
        for name, event in framer.feed(data):
            parser.feed(name, event, at)
    return parser.finish(0).turn


def words(event, start, count, gap=0.01):
    return [(start + number * gap, event) for number in range(count)]


def text_delta(kind="output_text"):
    return sse({"type": f"response.{kind}.delta", "delta": "word"})


@pytest.mark.parametrize("api", APIS)
def test_ttft_runs_to_the_first_generated_output(api):
    opening, *rest = turn(text="Hi there", api=api)
    empty = rest.pop(0) if api != "openai-chat" else b""
    assert timed(api, (0.1, opening), (0.2, empty), (0.7, b"".join(rest))).ttft_seconds == 0.7


@pytest.mark.parametrize(
    ("api", "reasoning"),
    [
        ("openai-chat", chunk(reasoning="Hm")),
        ("openai-chat", chunk(reasoning_content="Hm")),
        ("openai-responses", text_delta("reasoning_text")),
        ("anthropic", block_delta(5, type="thinking_delta", thinking="Hm")),
    ],
)
def test_reasoning_and_calls_count_as_output(api, reasoning):
    got = timed(api, (0.3, reasoning), (2, b"".join(turn(FINISH, api=api))))
    assert (got.ttft_seconds, got.first_visible_seconds) == (0.3, 2)


@pytest.mark.parametrize("tokens_a_chunk", [1, 5])
def test_tokens_come_from_usage_and_not_from_chunks(tokens_a_chunk):
    stream = words(chunk(content="word" * tokens_a_chunk), 1, 101)
    got = timed("openai-chat", *stream, (2.5, chunk("stop") + usage(9, 101 * tokens_a_chunk)))
    assert (got.tokens_per_second, got.seconds) == (pytest.approx(100 * tokens_a_chunk), 2.5)
    uncounted = timed("openai-chat", *stream, (2.5, DONE))
    assert (uncounted.tokens_per_second, uncounted.deviations) == (None, ["no_stop_reason", "no_usage"])


@pytest.mark.parametrize(
    "arrivals",
    [words(chunk(content="word"), 3, 600, 0.02 / 600), [(3, chunk(content="word" * 599)), (3.5, chunk(content="."))]],
)
def test_a_burst_has_no_decode_rate(arrivals):
    got = timed("openai-chat", *arrivals, (4, chunk("stop") + usage(9, 600)))
    assert (got.burst, got.tokens_per_second, got.effective_tokens_per_second) == (True, None, 150)


HIDDEN = {"reasoning_tokens": 900}
REASONING_CASES = {
    "hidden on Chat": (
        "openai-chat",
        [],
        chunk(content="word"),
        chunk("stop") + usage(9, 1001, completion_tokens_details=HIDDEN),
    ),
    "left out of Gemini's count": (
        "openai-chat",
        [],
        chunk(content="word"),
        chunk("stop") + usage(9, 101, total_tokens=1010),
    ),
    "streamed": (
        "openai-chat",
        words(chunk(reasoning="word"), 1, 900),
        chunk(content="word"),
        chunk("stop") + usage(9, 1001, completion_tokens_details=HIDDEN),
    ),
    "summarised on Responses": (
        "openai-responses",
        words(text_delta("reasoning_summary_text"), 1, 50),
        text_delta(),
        completed(usage={"output_tokens": 1001, "output_tokens_details": HIDDEN}),
    ),
    "an empty thinking block": (
        "anthropic",
        [(1, block(0, type="thinking", thinking=""))],
        block_delta(1, type="text_delta", text="word"),
        message_end("end_turn", 1001, output_tokens_details={"thinking_tokens": 900}),
    ),
}


@pytest.mark.parametrize("case", REASONING_CASES)
def test_tokens_and_time_cover_the_same_span(case):
    api, reasoning, word, ending = REASONING_CASES[case]
    got = timed(api, *reasoning, *words(word, 10, 101), (11, ending))
    assert (got.tokens_per_second, got.output_tokens, got.reasoning_tokens) == (pytest.approx(100), 1001, 900)


def test_hidden_reasoning_of_unknown_size_gives_no_rate():
    thinking = (1, message_start() + block(0, type="thinking", thinking="", signature="s"))
    got = timed(
        "anthropic",
        thinking,
        *words(block_delta(1, type="text_delta", text="word"), 10, 101),
        (11, message_end("end_turn", 1001)),
    )
    assert (got.ttft_seconds, got.tokens_per_second) == (10, None)


def test_each_attempt_is_timed_on_its_own(ask):
    started = time.perf_counter()
    got = ask([0.3, DROP], refuses(429, headers={"retry-after-ms": "300"}), turn(FINISH), max_retries=2)
    assert [attempt.seconds >= 0.3 for attempt in got.attempts] == [True, True]
    assert got.turn.seconds + sum(attempt.seconds for attempt in got.attempts) <= time.perf_counter() - started


def test_a_stall_is_seen_and_blamed_only_on_the_stamps_that_it_delayed():
    async def stall():
        monitor, start = LoopMonitor(), time.perf_counter()
        time.sleep(0.2)
        late = time.perf_counter()
        await asyncio.sleep(0.05)
        return monitor.during(start, time.perf_counter(), [late]), monitor.during(start, time.perf_counter(), [start])

    (longest, at_late), (_, at_early) = asyncio.run(stall())
    assert longest == at_late > 0.19
    assert at_early == 0


def test_every_turn_stores_its_lag(ask):
    got = ask(turn(FINISH)).turn
    assert 0 <= got.lag_seconds <= got.max_lag_seconds


@pytest.mark.parametrize(
    ("lag", "ttft", "stream", "safe"),
    [(0.002, 0.1, 1, None), (0.02, 5, 10, None), (0.02, 0.1, 10, 1), (0.003, 5, 0.1, 4)],
)
def test_lag_that_could_have_moved_a_figure_names_a_safe_concurrency(lag, ttft, stream, safe):
    turns = [Turn(seconds=20, ttft_seconds=ttft, stream_seconds=stream, streamed_tokens=9, lag_seconds=lag)]
    warnings = [
        text for text in summary_of([episode("a", task, turns=turns) for task in range(8)]).warnings if "lagged" in text
    ]
    assert [f"A concurrency of {safe} should be safe" in text for text in warnings] == [True] * bool(safe)


def test_cached_tokens_and_the_cache_policy_are_recorded(play, tmp_path):
    run = play(
        [piece(0, "x", FINISH[0], json.dumps(FINISH[1])), usage(prompt_tokens_details={"cached_tokens": 64}), DONE]
    )
    assert run.episode.turns[0].cached_tokens == 64
    assert json.loads((tmp_path / "out/run.json").read_text())["config"]["configs"]["model"]["prompt_caching"] is True


def test_failed_and_cut_streams_stay_out_of_the_speed_figures():
    good = Turn(seconds=2, ttft_seconds=1, streamed_tokens=50, stream_seconds=1)
    dying = Turn(seconds=1, ttft_seconds=0.01, streamed_tokens=5000, stream_seconds=1)
    failed = [FailedAttempt(kind="dropped", message="", seconds=0.1)]
    episodes = [
        episode("a", "x", turns=[good, Turn(seconds=9, cut=True)]),
        episode("a", "y", "error", turns=[dying], failed_attempts=failed),
    ]
    [config] = summary_of(episodes).configs
    assert (config.tokens_per_second, config.ttft_seconds, config.availability) == (50, 1, 0.75)


@pytest.mark.parametrize(("turns", "rate"), [(1, None), (10, pytest.approx(1915))])
def test_no_rate_is_given_from_a_moment_of_streaming(turns, rate):
    figures = {"stream_seconds": 0.06, "streamed_tokens": 114.9, "tokens_per_second": 1915, "lag_seconds": 0.0045}
    summary = summary_of([episode("a", "x", turns=[Turn(seconds=1, ttft_seconds=0.9, **figures)] * turns)])
    [config] = summary.configs
    assert (config.tokens_per_second, bool(config.tokens_per_second_percentiles)) == (rate, turns > 1)
    assert any("off by 7.5%" in text for text in summary.warnings) == (turns > 1)
