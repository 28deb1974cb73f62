"""Real captures, and properties that hold for any bytes."""

import json

import orjson
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from harness.config import EndpointConfig
from harness.endpoints import EndpointError
from harness.endpoints.client import CONVERSATIONS
from harness.endpoints.transport.sse import EventFramer
from tests.endpoints.protocols.test_server_quirks import REASONED
from tests.support.files import shared
from tests.support.wire import APIS, FIX, sse, turn

NAMES = {"openai-chat": "chat", "openai-responses": "responses", "anthropic": "messages"}


def parse(api, chunks):
    conversation = CONVERSATIONS[api](EndpointConfig(api=api, model="m"), [], "")
    parser, framer = conversation.parser(), EventFramer()
    for name, data in [*(event for chunk in chunks for event in framer.feed(chunk)), *framer.flush()]:
        parser.feed(name, data, 1.0)
    reply = parser.finish(0.0)
    conversation.add_reply(reply)
    orjson.dumps([conversation.body(), reply.text, reply.reasoning, reply.rejection, reply.calls])
    reply.turn.model_dump_json()
    return reply


@pytest.mark.parametrize("api", APIS)
def test_real_captures_give_the_right_calls(ask, api):
    three, finish = (
        ask([shared(f"streams/{NAMES[api]}-{name}.sse").read_bytes()], api=api) for name in ("three-calls", "finish")
    )
    assert [(name, json.loads(arguments)) for name, arguments in three.calls + finish.calls] == [
        ("read_file", {"path": "calc.py"}),
        ("search", {"pattern": "return the wrong result"}),
        ("write_file", {"path": "calc.py", "content": "def add(a, b): return a + b"}),
        ("finish", {"summary": "Fixed the add function in calc.py"}),
    ]
    assert (three.turn.input_tokens, three.turn.model, three.turn.deviations) == (495, "smollm3:q8_0", [])


def test_a_real_empty_turn(ask):
    got = ask([shared("streams/chat-empty.sse").read_bytes()])
    assert (got.calls, got.reply.text, got.turn.output_tokens, got.turn.ttft_seconds) == ([], "", 22, None)


def sample(api):
    return b"".join(turn(FIX, ("search", '{"pattern": "é😀\u2028"}'), text="naïve\u0085", api=api))


@given(st.sampled_from(APIS), st.sampled_from([b"\n", b"\r\n", b"\r"]), st.booleans(), st.data())
def test_cutting_a_stream_at_any_bytes_never_changes_the_result(api, newline, multiline, data):
    stream = sample(api).replace(b', "', b',\ndata: "') if multiline else sample(api)
    stream = b"\xef\xbb\xbf" + stream.replace(b"\n", newline)
    cuts = data.draw(st.lists(st.integers(0, len(stream)), max_size=40).map(sorted) | st.just(range(len(stream))))
    chunks = [stream[start:end] for start, end in zip([0, *cuts], [*cuts, None], strict=True)]
    assert parse(api, chunks) == parse(api, [sample(api)])


def turn_or_endpoint_error(api, stream):
    try:
        assert parse(api, [stream]).turn.seconds >= 0
    except EndpointError as error:
        assert error.message


junk = st.recursive(
    st.none()
    | st.booleans()
    | st.integers()
    | st.floats()
    | st.text(max_size=5)
    | st.sampled_from(["\ud800", 10**30, "{}", "error"]),
    lambda inner: (
        st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from(["type", "id", "text", "x"]), inner, max_size=2)
    ),
    max_leaves=4,
)


def slots(node):
    for key in list(node) if isinstance(node, dict) else range(len(node)) if isinstance(node, list) else ():
        yield node, key
        yield from slots(node[key])


@settings(max_examples=600)
@given(st.sampled_from(APIS), st.data())
def test_events_with_any_field_damaged_give_a_turn_or_an_endpoint_error(api, data):
    stream = data.draw(st.sampled_from([sample(api), b"".join(REASONED[api])]))
    events = [json.loads(line[5:]) for line in stream.split(b"\n") if line.startswith(b"data: {")]
    for _ in range(data.draw(st.integers(1, 3))):
        places = list(slots(events))
        node, key = places[data.draw(st.integers(0, len(places) - 1))]
        if data.draw(st.integers(0, 3)):
            node[key] = data.draw(junk)
        else:
            del node[key]
    turn_or_endpoint_error(api, b"".join(b"data: %s\n\n" % json.dumps(event).encode() for event in events))


@settings(max_examples=300)
@given(st.sampled_from(APIS), st.integers(0, 3000), st.integers(0, 300), st.binary(max_size=20))
def test_damaged_bytes_give_a_turn_or_an_endpoint_error(api, start, length, noise):
    turn_or_endpoint_error(api, sample(api)[:start] + noise + sample(api)[start + length :])


@pytest.mark.parametrize("api", APIS)
def test_an_event_nested_too_deeply_to_replay(api):
    deep = json.loads('{"a":' * 400 + "1" + "}" * 400)
    events = {
        "openai-chat": {"choices": [{"delta": {"reasoning_details": [deep]}}]},
        "openai-responses": {"type": "response.output_item.done", "item": {"type": "other", **deep}},
        "anthropic": {"type": "content_block_start", "content_block": {"type": "other", **deep}},
    }
    with pytest.raises(EndpointError):
        parse(api, [sse(events[api]), sample(api)])
