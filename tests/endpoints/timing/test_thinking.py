"""A model that thinks may show nothing for a long time. That is work, and a dead server is not."""

import itertools

import pytest

from harness.endpoints import Stop
from tests.support.server import Answer
from tests.support.wire import APIS, FINISH, block, chunk, item, message_start, sse, turn

PING = b": ping\n\n"
THINKING = {
    "anthropic": message_start() + block(0, type="thinking", thinking=""),
    "openai-responses": item("added", 0, type="reasoning", id="rs"),
    "openai-chat": chunk(reasoning="Hm"),
}


def for_ever(opening):
    return Answer(itertools.chain([opening], itertools.cycle([0.02, PING])))


@pytest.mark.parametrize("api", APIS)
def test_thinking_with_only_pings_is_work_and_its_tokens_count(ask, api):
    got = ask([THINKING[api], *[0.02, PING] * 40, *turn(FINISH, api=api)], api=api, stall_seconds=0.4)
    assert (got.error, got.turn.output_tokens) == (None, 20)
    assert got.turn.seconds > 0.8


@pytest.mark.parametrize(
    ("api", "opening", "effort"),
    [
        ("openai-responses", THINKING["openai-responses"], None),
        ("openai-responses", b"", "high"),
        ("openai-chat", b"", "high"),
    ],
)
def test_reasoning_may_be_wholly_silent_on_openais_apis(ask, api, opening, effort):
    got = ask([opening, 0.6, *turn(FINISH, api=api)], api=api, stall_seconds=0.2, reasoning_effort=effort)
    assert (got.error, len(got.calls)) == (None, 1)


@pytest.mark.parametrize("api", APIS)
def test_thinking_that_never_ends_is_cut_as_the_models_failure(ask, api):
    got = ask(for_ever(THINKING[api]), api=api, stall_seconds=0.4, max_turn_seconds=0.7)
    assert got.reply.stop is Stop.RUNAWAY


@pytest.mark.parametrize("api", APIS)
def test_a_server_that_dies_while_the_model_thinks_is_the_endpoints_failure(ask, api):
    got = ask([THINKING[api], 30], api=api, stall_seconds=0.2, max_turn_seconds=0.4)
    assert got.error.kind == "stalled"


def test_pings_after_the_thinking_has_ended_are_a_stall(ask):
    opening = THINKING["anthropic"] + sse({"type": "content_block_stop", "index": 0})
    assert ask(for_ever(opening), api="anthropic", stall_seconds=0.2).error.kind == "stalled"
