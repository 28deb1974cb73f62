"""A server's odd framing is never the model's fault."""

import itertools
import json

import pytest

from tests.support.server import DROP, Answer, refuses
from tests.support.wire import (
    APIS,
    DONE,
    FINISH,
    block,
    block_delta,
    chunk,
    completed,
    item,
    message_end,
    message_start,
    piece,
    sse,
    turn,
    usage,
)

A, B = '{"path":"a"}', '{"path":"b"}'
READ_A, READ_B = ("read_file", A), ("read_file", B)
END = [chunk("tool_calls"), usage(), DONE]
CALL = {"type": "function_call", "id": "fc", "call_id": "c", "name": "read_file"}


def arguments_event(stage, **fields):
    return sse({"type": f"response.function_call_arguments.{stage}", **fields})


def test_deltas_with_no_index_are_joined_into_their_calls(ask):
    parts = [piece(id="x", name="read_file", arguments=A[:5]), piece(id="y", name="read_file", arguments=B[:5])]
    got = ask([*parts, piece(id="x", arguments=A[5:]), piece(arguments=B[5:]), *END])
    assert got.calls == [READ_A, READ_B]
    assert got.turn.deviations == ["no_call_index"]


def test_parallel_calls_all_at_index_0_stay_apart(ask):
    parts = [piece(0, "w", "list_files", ""), piece(0, "x", "read_file", A), piece(0, "y", "read_file", B[:4])]
    assert ask([*parts, piece(0, "z", "read_file", B[4:]), *END]).calls == [("list_files", "{}"), READ_A, READ_B]


def test_a_call_stays_whole_when_its_id_changes(ask):
    got = ask([piece(0, "x1", "read_file", ""), piece(0, "x2", arguments=A[:4]), piece(0, "x3", arguments=A[4:]), *END])
    assert (got.calls, got.history[1]["tool_call_id"]) == ([READ_A], "x1")


def test_a_name_that_is_repeated_or_split_is_read_once(ask):
    repeated = [piece(0, "x", "read_file", text) for text in ("", A[:4], A[4:], "")]
    split = [piece(1, "y", "read_"), piece(1, name="file"), piece(1, arguments=B)]
    assert ask([*repeated, *split, *END]).calls == [READ_A, READ_B]


@pytest.mark.parametrize("call_id", ["", "run:0"])
@pytest.mark.parametrize("indexes", [(0, 1), (0, 0), (None, None)])
def test_ids_that_are_empty_or_shared_are_made_unique(ask, call_id, indexes):
    got = ask(
        [
            piece(indexes[0], call_id, *READ_A),
            piece(indexes[1], call_id, "read_file"),
            piece(indexes[1], arguments=B),
            *END,
        ]
    )
    ids = [call["id"] for call in got.history[0]["tool_calls"]]
    assert got.calls == [READ_A, READ_B]
    assert ids == [message["tool_call_id"] for message in got.history[1:]]
    assert all(ids) and len(set(ids)) == 2 and (ids[0] == call_id or not call_id)


def test_an_id_that_is_reused_every_turn_is_made_unique(play):
    messages = play(turn(READ_A), turn(READ_B), turn(FINISH)).server.requests[-1]["messages"]
    assert len({message["tool_call_id"] for message in messages if message["role"] == "tool"}) == 2


def test_interleaved_fragments_go_to_their_own_calls(ask):
    parts = [piece(0, "x", "read_file", A[:4]), piece(1, "y", "read_file", B[:4])]
    assert ask([*parts, piece(0, arguments=A[4:]), piece(1, arguments=B[4:]), *END]).calls == [READ_A, READ_B]


def test_arguments_sent_as_an_object_are_accepted(ask):
    got = ask([piece(0, "x", "read_file", {"path": "a"}), *END])
    assert got.history[0]["tool_calls"][0]["function"]["arguments"] == got.calls[0][1] == '{"path": "a"}'


@pytest.mark.parametrize("arguments", ["", None, {}, "null"])
def test_a_call_with_no_arguments_is_accepted(ask, arguments):
    got = ask([piece(0, "x", "list_files", arguments), *END])
    assert got.history[0]["tool_calls"][0]["function"]["arguments"] == got.calls[0][1] == "{}"


@pytest.mark.parametrize(
    ("fragments", "joined"),
    [
        ([A[:4], A[:8], A], A),
        ([A[:4], A[4:], A], A),
        ([A[:4], A[4:], A[:6], A[6:]], A),
        (["{}", A[:4], A[4:]], A),
        (['{"a":', '{"a":', "1}", "}"], '{"a":{"a":1}}'),
        ([A, B], A + B),
        (['{"a":', '{"a":1}', "}"], '{"a":{"a":1}}'),
    ],
)
def test_cumulative_or_repeated_arguments_are_read_once(ask, fragments, joined):
    got = ask([piece(0, "x", "read_file"), *(piece(0, arguments=text) for text in fragments), *END])
    assert got.calls == [("read_file", joined)]


@pytest.mark.parametrize(
    "middle",
    [
        [arguments_event("done", item_id="fc", arguments=A)],
        [arguments_event("delta", item_id="fc", delta=A), arguments_event("done", item_id="fc", arguments="")],
    ],
)
def test_an_empty_value_never_overwrites_a_full_one(ask, middle):
    got = ask(
        [item("added", 0, **CALL), *middle, item("done", 0, **CALL, arguments="{}"), completed()],
        api="openai-responses",
    )
    assert (got.calls, got.history[0]["arguments"]) == ([READ_A], A)


@pytest.mark.parametrize("output", [None, [], [{**CALL, "id": "other", "arguments": A}]])
def test_the_last_event_neither_loses_nor_doubles_a_call(ask, output):
    got = ask([item("done", 0, **CALL, arguments=A), completed(output=output)], api="openai-responses")
    assert (got.calls, got.turn.output_tokens) == ([READ_A], 20)


def test_the_content_decides_whether_tools_run(ask):
    assert ask([chunk("stop"), piece(0, "x", *READ_A), chunk("stop"), DONE]).calls == [READ_A]
    assert ask([*turn(READ_A, api="anthropic")[:-1], message_end("end_turn")], api="anthropic").calls == [READ_A]
    promised = ask([chunk(content="I will read it."), *END])
    assert "sent none" in promised.error.message and promised.error.retry


@pytest.mark.parametrize("api", APIS)
@pytest.mark.parametrize("arguments", ['{"path": "calc.py", "content": "de', "{}"])
def test_truncation_is_seen_under_another_label(play, api, arguments):
    run = play(turn(("write_file", arguments), api=api), turn(FINISH, api=api), api=api, max_output_tokens=20)
    assert (run.faults, run.episode.files_changed) == (["truncated", None], 0)


def test_a_cut_call_that_vanishes_is_still_counted(play):
    assert play(turn(cut=True), turn(FINISH)).faults == ["truncated", None]


def test_chunks_with_no_choices_or_no_delta_do_no_harm(ask):
    got = ask([sse({"choices": []}), sse({"id": "x"}), sse({"choices": [{"index": 0}]}), 0.2, *turn(READ_A)])
    assert (got.calls, got.turn.output_tokens) == ([READ_A], 20)
    assert got.turn.ttft_seconds >= 0.2


def test_usage_is_never_summed_or_invented(ask):
    cached = {"prompt_tokens_details": {"cached_tokens": 60}}
    running = ask([chunk(content="a"), usage(100, 1, **cached), chunk("stop"), usage(100, 7), DONE]).turn
    parts = [message_start(cache_read_input_tokens=60, cache_creation_input_tokens=30, output_tokens=1)]
    messages = ask([*parts, message_end("end_turn", 7, input_tokens=10)], api="anthropic").turn
    for got in (running, messages):
        assert (got.input_tokens, got.cached_tokens, got.output_tokens) == (100, 60, 7)
    absent = ask([chunk(content="a"), chunk("stop"), DONE], prices={"input": 1, "output": 1}).turn
    assert (absent.input_tokens, absent.output_tokens, absent.tokens_per_second, absent.cost_usd) == (None,) * 4


@pytest.mark.parametrize(
    ("api", "error"),
    [
        ("openai-chat", sse({"error": {"message": "overloaded"}}) + DONE),
        (
            "openai-chat",
            sse({"choices": [{"delta": {}, "finish_reason": "error", "error": {"message": "overloaded"}}]}),
        ),
        ("openai-chat", sse({"choices": [], "x_groq": {"error": "overloaded"}})),
        ("openai-chat", b"event: error\ndata: overloaded\n\n"),
        ("openai-chat", b'{"error": {"message": "overloaded"}}'),
        ("openai-responses", completed("failed", error={"code": "server_error", "message": "overloaded"})),
        ("openai-responses", sse({"type": "error", "code": "server_error", "message": "overloaded"})),
        ("anthropic", sse({"type": "error", "error": {"type": "overloaded_error", "message": "overloaded"}})),
    ],
)
def test_an_error_inside_a_200_is_the_endpoints_fault(ask, api, error):
    got = ask([*turn(READ_A, api=api)[:4], error], turn(READ_B, api=api), api=api, max_retries=1)
    assert got.calls == [READ_B]
    assert "overloaded" in got.attempts[0].message
    assert got.server.requests[0] == got.server.requests[1]


def test_either_marker_ends_a_turn(ask):
    call = piece(0, "x", *READ_A)
    for ending in (
        [DONE],
        [chunk("tool_calls")],
        [chunk("tool_calls").strip()],
        [chunk("tool_calls"), DROP],
        [DONE, 30],
    ):
        assert ask([call, *ending]).calls == [READ_A]
    assert ask([call]).error.kind == ask([call, DROP]).error.kind == "dropped"


def test_pings_are_neither_a_first_token_nor_progress(ask):
    noise = b": ping\n\n:\n\nretry: 1000\n\ndata:\n\n" + sse({"type": "ping"})
    for api in APIS:
        got = ask([noise, 0.2, *turn(READ_A, api=api), noise], api=api)
        assert got.calls == [READ_A] and got.turn.ttft_seconds >= 0.2
    assert ask(Answer(itertools.cycle([noise, 0.05])), stall_seconds=0.3).error.kind == "stalled"


def test_unicode_line_breaks_and_split_characters_arrive_whole(play):
    text = "é\u2028b\u2029c\u0085😀"
    stream = b"".join(
        turn(("write_file", json.dumps({"path": "u", "content": text}, ensure_ascii=False)), (text, {}), text=text)
    )
    cut = stream.index("😀".encode()) + 2
    run = play([stream[:cut], 0.02, stream[cut:]], turn(FINISH))
    assert run.transcript.messages[2].text == run.episode.turns[0].calls[1].name == text
    assert f"+{text}\n" in run.transcript.diff


def test_a_surrogate_pair_split_over_two_deltas_is_joined(ask):
    halves = [b'data: {"choices":[{"delta":{"content":"%s"}}]}\n\n' % half for half in (b"\\ud83d", b"\\ude00")]
    assert ask([*halves, DONE]).reply.text == "😀"


def test_one_burst_after_a_long_wait_is_a_valid_turn(ask):
    got = ask([0.2, b"".join(turn(READ_A))])
    assert (got.calls, got.turn.burst, got.turn.tokens_per_second) == ([READ_A], True, None)
    assert got.turn.effective_tokens_per_second == pytest.approx(20 / got.turn.seconds)


@pytest.mark.parametrize(
    ("api", "body"),
    [
        (
            "openai-chat",
            {
                "choices": [
                    {"message": {"tool_calls": [{"id": "x", "function": {"name": "read_file", "arguments": A}}]}}
                ]
            },
        ),
        ("openai-responses", {"status": "completed", "output": [{**CALL, "arguments": A}]}),
        ("anthropic", {"content": [{"type": "tool_use", "id": "x", "name": "read_file", "input": {"path": "a"}}]}),
    ],
)
def test_a_server_that_does_not_stream_is_understood(ask, api, body):
    [(name, arguments)] = ask([json.dumps(body, indent=1).encode()], api=api).calls
    assert (name, json.loads(arguments)) == ("read_file", {"path": "a"})


REASONED = {
    "openai-chat": [
        chunk(reasoning_content="Hm"),
        piece(0, "x", *READ_A),
        piece(0, extra_content={"google": {"thought_signature": "SIG"}}),
        *END,
    ],
    "openai-responses": [
        item("added", 0, type="reasoning", id="rs", encrypted_content="SI"),
        item("done", 0, type="reasoning", id="rs", summary=[], encrypted_content="SIG"),
        item("done", 1, **CALL, arguments=A, phase="commentary"),
        completed(),
    ],
    "anthropic": [
        block(0, type="thinking", thinking=""),
        block_delta(0, type="thinking_delta", thinking="Hm"),
        block_delta(0, type="signature_delta", signature="SIG"),
        block(9, type="redacted_thinking", data="SIG2"),
        *turn(READ_A, api="anthropic"),
    ],
}


def test_reasoning_and_signatures_go_back_unchanged(ask):
    chat, responses, messages = (ask(REASONED[api], api=api).history for api in APIS)
    assert (chat[0]["reasoning_content"], "reasoning" in chat[0]) == ("Hm", False)
    assert chat[0]["tool_calls"][0]["extra_content"] == {"google": {"thought_signature": "SIG"}}
    assert responses[0] == {"type": "reasoning", "id": "rs", "summary": [], "encrypted_content": "SIG"}
    assert responses[1] == {**CALL, "arguments": A, "phase": "commentary"}
    thinking = [
        {"type": "thinking", "thinking": "Hm", "signature": "SIG"},
        {"type": "redacted_thinking", "data": "SIG2"},
    ]
    assert messages[0]["content"][:2] == thinking


@pytest.mark.parametrize("api", APIS)
def test_replay_can_be_turned_off(ask, api):
    history = json.dumps(ask(REASONED[api], api=api, replay_reasoning=False).history)
    assert "SIG" not in history and "Hm" not in history and "read_file" in history


def test_a_refused_option_is_named_and_can_be_omitted(ask):
    def picky(body):
        return (
            refuses(422, "Extra inputs are not permitted", param="stream_options")
            if "stream_options" in body
            else turn(READ_A)
        )

    refused = ask(picky, max_retries=3)
    assert "stream_options" in str(refused.error) and "`omit`" in str(refused.error)
    assert len(refused.server.requests) == 1
    assert ask(picky, omit=["stream_options"]).calls == [READ_A]


@pytest.mark.parametrize(("counts", "warned"), [((4000, 4090, 4010), True), ((4000, 4090, 4200), False)])
def test_a_prompt_that_is_silently_cut_is_noticed(play, counts, warned):
    answers = [
        [*turn(call)[:-2], usage(count), DONE] for call, count in zip((READ_A, READ_B, FINISH), counts, strict=True)
    ]
    assert any("context window" in warning for warning in play(*answers).summary["warnings"]) == warned


def test_responses_events_with_no_output_index_are_read(ask):
    first, second = ({**CALL, "id": name, "call_id": name} for name in "xy")
    parts = [
        item("added", None, **first),
        item("added", None, **second),
        arguments_event("delta", item_id="x", delta=A),
    ]
    parts += [arguments_event("delta", delta=B), item("done", None, **first), item("done", None, **second), completed()]
    assert ask(parts, api="openai-responses").calls == [READ_A, READ_B]


def test_messages_blocks_that_overlap_stay_apart(ask):
    parts = [
        block(0, type="text", text=""),
        *(block(n, type="tool_use", id=f"c{n}", name=name) for n, name in ((1, "read_file"), (2, "list_files"))),
    ]
    parts += [block_delta(1, type="input_json_delta", partial_json=A), block_delta(0, type="text_delta", text="Hi")]
    stops = [sse({"type": "content_block_stop", "index": n}) for n in range(3)]
    got = ask([message_start(), *parts, *stops, message_end("tool_use")], api="anthropic")
    assert (got.reply.text, got.calls) == ("Hi", [READ_A, ("list_files", "{}")])


@pytest.mark.parametrize(
    "later", [{}, {"id": "", "name": ""}, {"id": "c0"}, {"id": "c0", "name": "read_file"}, {"id": "other"}]
)
def test_fragments_under_changing_indexes_are_one_call(ask, later):
    first = piece(0, "c0", "read_file", '{"path":')
    rest = [piece(index, arguments=text, **later) for index, text in [(1, '"a.'), (2, 'py"}')]]
    got = ask([first, *rest, piece(3, "c1", "list_files", "{}"), chunk("tool_calls"), DONE])
    assert got.calls == [("read_file", '{"path":"a.py"}'), ("list_files", "{}")]
    assert "split_call_index" in got.turn.deviations


def test_a_fragment_under_a_new_index_joins_the_call_with_its_id(ask):
    starts = [piece(index, f"c{index}", "read_file", '{"path":') for index in (0, 1)]
    ends = [piece(2, "c0", arguments='"a"}'), piece(3, "c1", arguments='"b"}')]
    got = ask([*starts, *ends, chunk("tool_calls"), DONE])
    assert got.calls == [("read_file", '{"path":"a"}'), ("read_file", '{"path":"b"}')]


@pytest.mark.parametrize("thought", ["Hm", [{"type": "text", "text": "Hm"}]])
def test_content_as_a_list_of_parts_is_reasoning_and_text(ask, thought):
    parts = [[{"type": "thinking", "thinking": thought}], [{"type": "text", "text": "o"}], "k"]
    got = ask([*(chunk(content=content) for content in parts), chunk("stop"), DONE])
    assert (got.reply.reasoning, got.reply.text) == ("Hm", "ok")
    assert [part["type"] for part in got.history[0]["content"]] == ["thinking", "text"]


@pytest.mark.parametrize(("deltas", "path"), [(['{"path": ', '"new"}'], "new"), ([""], "old")])
def test_deltas_replace_the_input_that_a_block_opened_with(ask, deltas, path):
    start = block(0, type="tool_use", id="c0", name="read_file", input={"path": "old"})
    rest = [block_delta(0, type="input_json_delta", partial_json=delta) for delta in deltas]
    got = ask([message_start(), start, *rest, message_end("tool_use")], api="anthropic")
    assert got.calls == [("read_file", f'{{"path": "{path}"}}')]


def test_a_reply_far_past_a_limit_that_the_server_ignored_was_not_cut(play):
    assert play(turn(text="A whole answer."), max_output_tokens=10).episode.end_reason == "reply"
