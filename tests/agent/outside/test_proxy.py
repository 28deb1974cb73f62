"""The recording proxy, as a program inside the sandbox meets it."""

import json

import pytest

from tests.support.agents import scripted, told
from tests.support.server import Answer, refuses
from tests.support.wire import turn

KEY = "sk-real-0123456789abcdef"
DONE = turn(text="Done.")
ROUTES = {"openai-chat": "/chat/completions", "openai-responses": "/responses", "anthropic": "/v1/messages?beta=true"}


@pytest.fixture
def keyed(play, monkeypatch):
    monkeypatch.setenv("REAL_KEY", KEY)
    return lambda *answers, **settings: play(*answers, api_key_env="REAL_KEY", **settings)


@pytest.mark.parametrize("api", ROUTES)
def test_bytes_pass_unchanged_and_the_key_is_added_outside(keyed, api):
    parts = turn(text="Héllo", api=api, tier="fast")
    request = {"messages": [], "input": [], "service_tier": "priority", "reasoning": {"effort": "low"}}
    headers = {"Authorization": "Bearer dummy", "x-api-key": "dummy", "anthropic-beta": "b", "Accept-Encoding": "zstd"}
    played = keyed(parts, api=api, agent=scripted(f"tell(post({request}, {ROUTES[api]!r}, {headers})[:2])"))
    assert told(played) == [(200, b"".join(parts))]
    sent, recorded = played.server.headers[0], played.episode.turns[0]
    assert played.server.paths == ["/v1" + ROUTES[api].removeprefix("/v1")]
    assert KEY in str(sent) and "dummy" not in str(sent)
    assert (sent["anthropic-beta"], sent["accept-encoding"]) == ("b", "identity")
    assert (recorded.asked_tier, recorded.asked_effort, recorded.served_tier) == ("priority", "low", "fast")
    assert recorded.output_tokens == 20 and recorded.ttft_seconds is not None


WHOLE = {
    "openai-chat": {
        "choices": [{"message": {"content": "Hi"}, "finish_reason": "stop"}],
        "usage": {"completion_tokens": 7},
    },
    "openai-responses": {
        "status": "completed",
        "output": [{"type": "message", "content": [{"type": "output_text", "text": "Hi"}]}],
        "usage": {"output_tokens": 7},
    },
    "anthropic": {
        "content": [{"type": "text", "text": "Hi"}],
        "stop_reason": "end_turn",
        "usage": {"output_tokens": 7},
    },
}


@pytest.mark.parametrize("api", ROUTES)
def test_an_answer_that_was_not_streamed_has_tokens_and_time_but_no_ttft(play, api):
    agent = scripted(f"post({{'stream': False}}, {ROUTES[api]!r})")
    played = play([0.3, json.dumps(WHOLE[api]).encode()], api=api, agent=agent, stall_seconds=0.1)
    recorded = played.episode.turns[0]
    assert (recorded.output_tokens, recorded.ttft_seconds, recorded.tokens_per_second) == (7, None, None)
    assert recorded.seconds >= 0.3 and not recorded.deviations and played.transcript.messages[0].text == "Hi"


def test_a_key_that_the_server_echoes_never_enters_the_sandbox(keyed):
    echo = Answer([b": " + KEY[:9].encode(), 0.05, KEY[9:].encode() + b"\n\n", *DONE], headers={"x-seen": KEY})
    source = "tell(post({})); tell(post({})); tell(dict(os.environ)); tell(open('/proc/1/environ').read())"
    played = keyed(refuses(500, f"bad key {KEY}"), echo, agent=scripted(source))
    assert len(told(played)) == 4 and KEY[9:] not in played.transcript.diff
    assert "redacted" not in str(told(played)[1:])  # which would be the record's masking, and not the proxy's


def test_nothing_else_can_be_reached_through_it(play, serve):
    image = [{"role": "user", "content": [{"type": "image_url", "image_url": {"url": "http://127.0.0.1/x"}}]}]
    source = f"""
for path in ("/models", "/files", "/responses", "/chat/completions/../../files"):
    tell(post({{}}, path)[0])
searching = {{"tools": [{{"type": "web_search"}}]}}
for body in ({{"model": "dearer"}}, {{"models": ["dearer"]}}, searching, {{"messages": {image}}}, b"["):
    tell(post(body)[0])
try:
    urllib.request.urlopen("{serve().url}")
except urllib.error.URLError as error:
    tell(error.reason.strerror)
post({{"messages": USER}})
"""
    played = play(DONE, agent=scripted(source))
    assert told(played) == [404] * 4 + [403] * 5 + ["Connection refused"]
    assert len(played.server.requests) == 1


def test_an_agent_that_only_asks_for_another_model_is_told_so(play):
    episode = play(DONE, agent=scripted("post({'model': 'other'})"), exit_code=3).episode
    assert "it asks for the model `other`, and this configuration's is `m`" in episode.error


def test_a_stalled_endpoint_is_an_error_and_no_time_limit(play):
    episode = play([DONE[0], 5], agent=scripted("post({})"), stall_seconds=0.3, exit_code=3).episode
    assert (episode.end_reason, episode.failed_attempts[0].kind) == ("endpoint_error", "stalled")


def test_a_request_that_the_agent_gives_up_on_is_recorded(play):
    source = """
import socket
socket.setdefaulttimeout(0.3)
try:
    post({})
except OSError:
    socket.setdefaulttimeout(None)
    post({})
"""
    episode = play([*DONE[:2], 5], DONE, agent=scripted(source)).episode
    assert ([one.kind for one in episode.failed_attempts], len(episode.turns)) == (["abandoned"], 1)


def test_extra_body_is_the_one_change_to_a_request(play):
    played = play(DONE, agent=scripted("post({'a': 1, 'b': 2})"), extra_body={"c": 3}, omit=["b"])
    assert played.server.requests == [{"model": "m", "stream": True, "a": 1, "c": 3}]
