import contextlib
import json
import threading
from http import HTTPStatus
from types import SimpleNamespace

import pytest
from websockets.sync.server import serve as serve_sockets

import harness
from tests.support.files import INSTANT, write_config
from tests.support.wire import FINISH, FIX, sse, turn

LOOK = ("list_files", {})


def answer(*calls, **options):
    return turn(*calls, api="openai-responses", **options)


def error(status, code):
    return [
        sse(
            {
                "type": "error",
                "status": status,
                "error": {"type": "invalid_request_error", "code": code, "message": code},
            }
        )
    ]


@pytest.fixture
def over_socket(play):
    """Like `play`, against a scripted WebSocket server. None in an answer closes the socket."""
    with contextlib.ExitStack() as stack:

        def run(*answers, refuse=None, ping_seconds=None, **settings):
            seen = SimpleNamespace(requests=[], headers=[])

            def handle(socket):
                seen.headers.append(socket.request.headers)
                for message in socket:
                    seen.requests.append(json.loads(message))
                    for part in answers[len(seen.requests) - 1]:
                        if part is None:
                            return
                        socket.send(part.partition(b"data: ")[2].decode())

            def gate(connection, request):
                return connection.respond(refuse, '{"error": {"message": "Bad key"}}') if refuse else None

            pings = {"ping_interval": ping_seconds, "ping_timeout": 0.7}
            server = stack.enter_context(serve_sockets(handle, "127.0.0.1", 0, process_request=gate, **pings))
            threading.Thread(target=server.serve_forever, daemon=True).start()
            url = f"http://127.0.0.1:{server.socket.getsockname()[1]}/v1"
            return play([], api="openai-responses", transport="websocket", base_url=url, **settings), seen

        yield run


def test_one_socket_serves_an_episode_and_sends_only_what_is_new(over_socket, monkeypatch):
    monkeypatch.setenv("MY_KEY", "sk-0123456789")
    monkeypatch.setenv("OPENAI_ORG_ID", "org-private")
    answers = [answer(call, text='"response.completed"', tier="fast") for call in (LOOK, FIX, FINISH)]
    run, seen = over_socket(*answers, tier="fast", api_key_env="MY_KEY", headers={"X-Team": "a"})
    assert (run.episode.outcome, len(seen.headers)) == ("solved", 1)
    assert (seen.headers[0]["Authorization"], seen.headers[0]["X-Team"]) == ("Bearer sk-0123456789", "a")
    assert "org-private" not in str(seen.headers[0])
    first, second, _ = seen.requests
    assert (first["type"], "stream" in first, "previous_response_id" in first) == ("response.create", False, False)
    assert (second["previous_response_id"], [item["type"] for item in second["input"]]) == (
        "r1",
        ["function_call_output"],
    )
    assert (second["service_tier"], second["tools"]) == ("fast", first["tools"])


@pytest.mark.parametrize(
    "trouble",
    [
        [None],
        [*answer(FINISH)[:3], None],
        error(400, "previous_response_not_found"),
        error(400, "websocket_connection_limit_reached"),
        error(500, "oops"),
    ],
)
def test_after_trouble_it_reconnects_and_sends_the_whole_history(over_socket, trouble):
    run, seen = over_socket(answer(FIX), trouble, answer(FINISH))
    assert (run.episode.outcome, len(run.episode.failed_attempts), len(seen.headers)) == ("solved", 1, 2)
    assert ("previous_response_id" in seen.requests[2], len(seen.requests[2]["input"])) == (False, 4)


def test_pings_are_answered_while_a_command_runs(over_socket):
    run, seen = over_socket(answer(("run_command", {"command": "sleep 1.2"})), answer(FIX, FINISH), ping_seconds=0.1)
    assert (run.episode.outcome, run.episode.failed_attempts, len(seen.headers)) == ("solved", [], 1)


def test_a_socket_that_closes_between_turns_costs_no_request(over_socket):
    run, seen = over_socket([*answer(("run_command", {"command": "sleep 0.3"})), None], answer(FIX, FINISH))
    assert (run.episode.outcome, run.episode.failed_attempts, len(seen.headers)) == ("solved", [], 2)
    assert "previous_response_id" not in seen.requests[1]


def test_a_turn_that_had_to_be_mended_is_not_continued_from(over_socket):
    run, seen = over_socket(answer(("read_file", "{oops")), answer(FINISH))
    assert (run.faults, len(seen.headers)) == (["bad_json", None], 1)
    assert "previous_response_id" not in seen.requests[1]
    assert seen.requests[1]["input"][2]["arguments"] == "{}"


def test_a_refused_handshake_gives_its_cause(over_socket):
    run, _ = over_socket(refuse=HTTPStatus.UNAUTHORIZED, exit_code=3)
    assert "HTTP 401: Bad key" in run.episode.error


def test_a_redirect_is_not_followed(over_socket):
    run, _ = over_socket(refuse=HTTPStatus.TEMPORARY_REDIRECT, exit_code=3)
    assert run.episode.failed_attempts[0].kind == "redirect"


def test_on_the_mock_the_handshake_is_paid_once_and_the_work_is_the_same(calc, tmp_path, checked_once):
    def run(transport):
        mock = {**INSTANT, "handshake_seconds": 0.3, "fault_rate": 0.4}
        config = write_config(
            tmp_path, {"m": {"mock": mock, "api": "openai-responses", "transport": transport}}, trials=4
        )
        return sorted(harness.run(config, transport).episodes, key=lambda episode: episode.trial)

    for http, socket in zip(run("http"), run("websocket"), strict=True):
        assert [[call.fault for call in one.calls] for one in http.turns] == [
            [call.fault for call in one.calls] for one in socket.turns
        ]
        assert (socket.outcome, socket.failed_attempts, socket.cost_usd) == (
            http.outcome,
            [],
            pytest.approx(http.cost_usd),
        )
        assert min(one.seconds for one in (*http.turns, socket.turns[0])) >= 0.3
        assert min(one.seconds for one in socket.turns) < min(one.seconds for one in http.turns)
