import itertools
import json
import time
from email.utils import formatdate

import pytest

import harness
from tests.support.files import INSTANT, write_config
from tests.support.server import DROP, Answer, refuses
from tests.support.wire import APIS, FINISH, FIX, chunk, message_end, message_start, turn

SOON = {"retry-after-ms": "1"}


@pytest.mark.parametrize("api", APIS)
def test_passing_faults_are_retried_and_shown_as_availability(play, api):
    faults = [refuses(status, headers=SOON) for status in (429, 500, 529, 408)]
    faults += [[*turn(FIX, api=api)[:3], DROP], [*turn(FIX, api=api)[:3], 30]]
    answers = [*faults[:4], turn(FIX, api=api), *faults[4:], turn(FINISH, api=api)]
    run = play(*answers, api=api, stall_seconds=1)
    kinds = ["rate_limit", "server", "server", "server", "dropped", "stalled"]
    assert [attempt.kind for attempt in run.episode.failed_attempts] == kinds
    assert (run.episode.outcome, run.faults) == ("solved", [None, None])
    assert run.episode.retry_seconds > 1
    assert run.summary["configs"][0]["availability"] == 2 / 8


def test_retry_after_is_honoured_as_a_date_and_only_within_bounds(ask):
    got = ask(
        lambda _: refuses(429, headers={"Retry-After": formatdate(time.time() + 3, usegmt=True)}), turn(), max_retries=1
    )
    assert got.attempts[0].seconds > 1
    got = ask(refuses(429, headers={"Retry-After": "3600"}), max_retries=5)
    assert len(got.server.requests) == 1
    assert "max_retry_wait_seconds" in str(got.error)
    assert len(ask(refuses(500, headers={"x-should-retry": "false"}), max_retries=5).server.requests) == 1


@pytest.mark.parametrize(
    ("answer", "kind"),
    [
        (refuses(401, "Incorrect API key"), "auth"),
        (Answer([b'[{"error": {"code": 400, "message": "Please pass a valid API key"}}]'], 400), "auth"),
        (refuses(404, "The model `m` does not exist", code="model_not_found"), "not_found"),
        (refuses(400, "m is not a valid model ID"), "not_found"),
        (refuses(429, "You exceeded your quota", type="insufficient_quota"), "quota"),
        (refuses(429, type="rate_limit_error", details={"error_code": "enforced_spend_limit_reached"}), "quota"),
        (refuses(400, "Your credit balance is too low"), "quota"),
        (refuses(402), "quota"),
        (Answer([b"<html>Welcome</html>"]), "not_a_stream"),
    ],
)
def test_a_permanent_fault_is_not_retried(ask, answer, kind):
    got = ask(answer, max_retries=3)
    assert (got.error.kind, len(got.server.requests)) == (kind, 1)


def test_a_permanent_fault_stops_its_configuration_and_the_others_go_on(
    cli, serve, calc, tmp_path, any_sandbox, quick_mock
):
    server = serve(turn(FINISH), refuses(429, "Out of credit", code="insufficient_quota"))
    configs = {"broke": {"api": "openai-chat", "model": "m", "base_url": server.url}, "fine": {"mock": INSTANT}}
    result = cli(
        "run",
        write_config(tmp_path, configs, trials=4, concurrency=1, sandbox=any_sandbox.name),
        "--out",
        "out",
        exit_code=3,
    )
    assert "Stopped broke: HTTP 429: Out of credit. Add credit" in result.stderr
    assert len(server.requests) == 2
    summary = harness.rank("out")
    assert (summary.config("broke").not_run, summary.config("fine").episodes) == (2, 4)


@pytest.mark.parametrize(
    ("api", "answer"),
    [
        ("openai-chat", refuses(400, "Too long", code="context_length_exceeded")),
        ("openai-chat", refuses(400, "This model's maximum context length is 8192 tokens.")),
        (
            "openai-responses",
            refuses(400, "the request exceeds the available context size", type="exceed_context_size_error"),
        ),
        ("anthropic", refuses(400, "prompt is too long: 210000 tokens > 200000 maximum")),
        ("anthropic", [message_start(), message_end("model_context_window_exceeded")]),
    ],
)
def test_a_full_context_window_is_the_models_admitted_failure(play, api, answer):
    run = play(turn(("list_files", {}), api=api), answer, api=api)
    assert (run.episode.outcome, run.episode.end_reason, len(run.server.requests)) == ("admitted", "context_limit", 2)


@pytest.mark.parametrize(
    ("parts", "settings"), [([chunk(content="on " * 500)], {}), ([chunk(content="on "), 0.02], {"max_turn_seconds": 1})]
)
def test_generation_that_never_ends_is_the_models_admitted_failure(play, parts, settings):
    run = play(Answer(itertools.cycle(parts)), **settings)
    assert (run.episode.outcome, run.episode.end_reason, len(run.server.requests)) == ("admitted", "output_limit", 1)
    assert run.summary["configs"][0]["tokens_per_second"] is None
    assert len(run.transcript.messages[2].text) < 2_000_000


def test_hitting_the_output_limit_again_and_again_is_admitted(play):
    run = play(turn(text="Let me think", cut=True))
    assert (run.episode.end_reason, run.faults, len(run.episode.turns)) == ("output_limit", [], 3)


def test_a_flood_with_no_content_is_the_endpoints_fault(ask):
    assert ask(Answer(itertools.repeat(b"x" * 2**20))).error.kind == "stalled"


def test_an_endpoint_that_never_answers_is_not_the_models_failure(play):
    assert play([30], limits={"max_episode_seconds": 0.5}, exit_code=3).episode.outcome == "error"


KEY = "sk-test-0123456789abcdefghijklmnop"


@pytest.mark.parametrize("api", APIS)
def test_no_credential_goes_to_a_server_that_was_given_none(ask, monkeypatch, api):
    for name in (
        "OPENAI_API_KEY",
        "OPENAI_ORG_ID",
        "OPENAI_PROJECT_ID",
        "OPENAI_ADMIN_KEY",
        "ANTHROPIC_API_KEY",
        "ANTHROPIC_AUTH_TOKEN",
    ):
        monkeypatch.setenv(name, KEY)
    for name in ("OPENAI_CUSTOM_HEADERS", "ANTHROPIC_CUSTOM_HEADERS"):
        monkeypatch.setenv(name, f"X-Gateway: {KEY}")
    assert KEY not in json.dumps(ask(turn(api=api), api=api).server.headers)


@pytest.mark.parametrize("api", APIS)
def test_a_key_goes_to_its_own_host_and_follows_no_redirect(ask, serve, monkeypatch, api):
    monkeypatch.setenv("MY_KEY", KEY + "\n")
    elsewhere = serve(turn(api=api))
    for name in ("OPENAI_BASE_URL", "ANTHROPIC_BASE_URL", "HTTP_PROXY"):
        monkeypatch.setenv(name, elsewhere.url)
    got = ask(
        Answer([], 307, {"Location": elsewhere.url}), api=api, api_key_env="MY_KEY", headers_env={"X-Also": "MY_KEY"}
    )
    assert (got.server.headers[0]["authorization"], got.server.headers[0]["x-also"]) == (f"Bearer {KEY}", KEY)
    assert (got.error.kind, elsewhere.requests) == ("redirect", [])


@pytest.mark.parametrize("api", APIS)
def test_a_key_that_a_server_echoes_reaches_no_file_message_or_sandbox(play, monkeypatch, tmp_path, api):
    monkeypatch.setenv("MY_KEY", KEY)
    escaped = json.dumps({"path": "k", "content": "KEY"}).replace(
        "KEY", "".join(f"\\u{ord(letter):04x}" for letter in KEY)
    )
    echo = turn(
        ("write_file", escaped),
        ("run_command", {"command": f"echo {KEY} | cat - k | rev; env"}),
        (KEY, {}),
        text=KEY,
        api=api,
        tier=KEY,
    )
    run = play(
        refuses(500, "x" * 470 + KEY, headers=SOON),
        Answer(echo, headers={"x-request-id": KEY}),
        refuses(400, KEY, code="tool_use_failed", failed_generation=KEY),
        refuses(401, f"Incorrect key: {KEY}"),
        api=api,
        api_key_env="MY_KEY",
        exit_code=3,
    )
    written = run.result.output + "".join(path.read_text() for path in (tmp_path / "out").rglob("*.*"))
    assert KEY[:12] not in written and KEY[::-1] not in written
    assert "Incorrect key: [redacted]" in run.result.stderr
