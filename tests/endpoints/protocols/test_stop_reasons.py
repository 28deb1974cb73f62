from typing import get_args

import pytest
from anthropic.types.beta import BetaStopReason
from openai.types.chat.chat_completion import Choice
from openai.types.responses.response import IncompleteDetails

from harness.endpoints import Stop
from harness.endpoints.protocols.stop_reasons import STOP_REASONS
from tests.support.wire import (
    APIS,
    DONE,
    FINISH,
    FIX,
    block,
    block_delta,
    chunk,
    completed,
    message_end,
    message_start,
    sse,
    turn,
    usage,
)


def ending_for(reason, api, *calls):
    parts = turn(*calls, text="So far", api=api)
    if api == "openai-chat":
        return [*parts[:-3], chunk(reason), usage(), DONE]
    last = message_end(reason) if api == "anthropic" else completed("incomplete", incomplete_details={"reason": reason})
    return [*parts[:-1], last]


def test_the_table_lists_every_reason_in_the_sdks_types():
    incomplete, _ = get_args(IncompleteDetails.model_fields["reason"].annotation)
    types = (BetaStopReason, Choice.model_fields["finish_reason"].annotation, incomplete)
    in_sdks = {reason for literal in types for reason in get_args(literal)}
    assert {"end_turn", "stop", "max_output_tokens"} <= in_sdks
    assert in_sdks <= {reason for _, reasons, _ in STOP_REASONS for reason in reasons}


@pytest.mark.parametrize("api", APIS)
@pytest.mark.parametrize("reason", ["never_seen", "server_timeout"])
def test_an_unknown_or_broken_ending_is_retried_and_its_tokens_count(ask, api, reason):
    got = ask(ending_for(reason, api, FIX), api=api)
    assert (got.error.kind, got.error.retry, got.attempts[0].output_tokens) == ("server", True, 20)
    assert reason in str(got.error)


@pytest.mark.parametrize("api", APIS)
@pytest.mark.parametrize(
    ("reason", "stop"),
    [("SAFETY", Stop.REFUSAL), ("model_length", Stop.CONTEXT), ("schema_enforcement_failed", Stop.REJECTED)],
)
def test_a_reason_means_the_same_on_every_api(ask, api, reason, stop):
    got = ask(ending_for(reason, api, FIX), api=api)
    assert (got.reply.stop, got.calls) == (stop, [])


def test_a_providers_own_reason_is_read_behind_openrouters(ask):
    choice = {"delta": {}, "finish_reason": "error", "native_finish_reason": "MALFORMED_FUNCTION_CALL"}
    assert ask([sse({"choices": [choice]}), DONE]).reply.stop is Stop.REJECTED


def test_a_paused_turn_goes_back_as_it_is_and_goes_on(play):
    search = {"type": "server_tool_use", "id": "s1", "name": "web_search"}
    paused = [
        message_start(),
        block(0, type="text", text="Looking."),
        block(1, **search, input={}),
        block_delta(1, type="input_json_delta", partial_json='{"query": "add"}'),
        message_end("pause_turn"),
    ]
    run = play(paused, turn(FIX, FINISH, api="anthropic"), api="anthropic")
    assert (run.episode.outcome, run.faults) == ("solved", [None, None])
    assert run.server.requests[1]["messages"][-1] == {
        "role": "assistant",
        "content": [{"type": "text", "text": "Looking."}, {**search, "input": {"query": "add"}}],
    }


def test_a_turn_that_pauses_for_ever_ends_at_the_turn_limit(play):
    run = play([message_start(), message_end("pause_turn")], api="anthropic", limits={"max_turns": 3})
    assert (run.episode.outcome, run.episode.end_reason) == ("admitted", "turn_limit")
    assert run.server.requests[2] == run.server.requests[0]


def test_a_compacted_history_goes_back_with_its_summary(ask):
    summary = block(0, type="compaction", content=None) + block_delta(0, type="compaction_delta", content="In short")
    got = ask([message_start(), summary, message_end("compaction")], api="anthropic")
    assert got.history[0]["content"] == [{"type": "compaction", "content": "In short"}]
