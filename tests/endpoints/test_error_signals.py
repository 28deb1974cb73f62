"""What providers' errors are taken to mean, from a response's status or from an event inside a stream."""

import json
import random

import pytest

import harness
from harness.endpoints import EndpointError, Stop
from harness.endpoints.errors import classify
from tests.support.files import write_config
from tests.support.server import Answer, refuses
from tests.support.wire import APIS, FINISH, FIX, completed, sse, turn

SOON = {"Retry-After": "0.01"}


def relayed(status, raw):
    """As OpenRouter passes on a provider's error."""
    return refuses(status, "Provider returned error", code=status, metadata={"raw": raw, "provider_name": "P"})


@pytest.fixture
def two_trials(cli, serve, calc, tmp_path, any_sandbox, checked_once):
    """The first request gets this answer, and all later ones solve the task."""

    def run(answer, api="openai-chat", exit_code=0):
        server = serve(answer, turn(FIX, FINISH, api=api))
        configs = {"m": {"api": api, "model": "m", "base_url": server.url}}
        config = write_config(tmp_path, configs, trials=2, concurrency=1, sandbox=any_sandbox.name)
        cli("run", config, "--out", "out", exit_code=exit_code)
        return [(episode.outcome, episode.end_reason) for episode in harness.load("out").episodes]

    return run


@pytest.mark.parametrize(
    ("api", "answer"),
    [
        ("openai-responses", [completed("failed", error={"code": "invalid_prompt", "message": "Blocked."})]),
        ("openai-chat", refuses(400, code="content_filter", param="prompt")),
        ("anthropic", refuses(400, "Output blocked by content filtering policy", type="invalid_request_error")),
    ],
)
def test_a_policy_block_on_the_first_request_is_a_ranked_refusal_and_the_run_goes_on(two_trials, api, answer):
    assert two_trials(answer, api) == [("admitted", "refused"), ("solved", "done")]


@pytest.mark.parametrize("api", APIS)
@pytest.mark.parametrize(
    "answer",
    [
        refuses(400, code="cyber_policy"),
        [sse({"type": "error", "error": {"code": "bio_policy", "message": "no"}})],
        refuses(403, "Your input was flagged", metadata={"reasons": ["x"], "flagged_input": "prompt is too long"}),
        relayed(400, json.dumps({"error": {"innererror": {"code": "ResponsibleAIPolicyViolation"}}})),
    ],
)
def test_a_policy_block_is_a_refusal_on_every_api(ask, api, answer):
    got = ask(answer, api=api, max_retries=3)
    assert (got.reply.stop, len(got.server.requests)) == (Stop.REFUSAL, 1)


@pytest.mark.parametrize(
    "answer",
    [
        refuses(400, "Something new", code="never_seen"),
        refuses(413, "Payload Too Large"),
        refuses(402, metadata={"reason": "weight_exceeds_budget", "limit_source": "openrouter_credits"}),
    ],
)
def test_what_is_wrong_with_one_request_does_not_stop_its_configuration(two_trials, answer):
    assert [outcome for outcome, _ in two_trials(answer, exit_code=3)] == ["error", "solved"]


def test_an_option_that_the_server_does_not_take_stops_its_configuration(two_trials):
    answer = refuses(400, "Unsupported parameter", code="unsupported_parameter", param="max_tokens")
    assert two_trials(answer, exit_code=3) == [("error", "endpoint_error")]


@pytest.mark.parametrize("metadata", [{"limit_source": "openrouter_in_flight_budget"}, {}])
def test_a_402_that_says_when_to_come_back_is_retried(ask, metadata):
    got = ask(refuses(402, headers=SOON, metadata=metadata), turn(FINISH), max_retries=1)
    assert (got.error, [attempt.kind for attempt in got.attempts]) == (None, ["rate_limit"])


def retry_info(delay):
    return [{"@type": "type.googleapis.com/google.rpc.RetryInfo", "retryDelay": delay}]


@pytest.mark.parametrize(
    ("answer", "seconds"),
    [
        (refuses(429, details=retry_info("30s")), 30),
        (refuses(429, details=retry_info({"seconds": 7})), 7),
        (relayed(429, json.dumps([{"error": {"message": "Quota", "details": retry_info("12.5s")}}])), 12.5),
        (refuses(429, "Rate limit reached. Please try again in 1m2.5s."), 62.5),
        (refuses(429, "Please retry after 6 seconds."), 6),
        (refuses(429, "Please try again in 9s.", headers={"Retry-After": "2"}), 2),
    ],
)
def test_a_delay_is_read_from_the_body_where_no_header_gives_one(ask, answer, seconds):
    assert ask(answer).error.retry_after == seconds


def test_a_delay_from_the_body_is_waited_for(ask):
    got = ask(refuses(429, details=retry_info("0.9s")), turn(FINISH), max_retries=1)
    assert got.error is None
    assert got.attempts[0].seconds >= 0.9


@pytest.mark.parametrize(
    "answer",
    [
        relayed(400, json.dumps({"error": {"code": "context_length_exceeded", "message": "Too long"}})),
        relayed(502, {"error": {"message": "prompt is too long: 210000 tokens > 200000 maximum"}}),
        refuses(400, json.dumps({"message": "Input is too long for requested model."})),
        refuses(400, "This model's maximum prompt length is 131072 but the request contains 140000 tokens."),
        refuses(400, "The input (9000 tokens) is longer than the model's context length (8192 tokens)."),
        refuses(400, "input length and `max_tokens` exceed context limit: 190000 + 32000 > 200000"),
        refuses(400, "Your request exceeded model token limit: 262144"),
        refuses(400, "Range of input length should be [1, 129024]"),
        refuses(422, "`inputs` tokens + `max_new_tokens` must be <= 4096."),
        refuses(500, "Context size has been exceeded."),
    ],
)
def test_an_overflow_is_recognised_however_it_is_worded_or_wrapped(ask, answer):
    assert ask(answer).reply.stop is Stop.CONTEXT


@pytest.mark.parametrize(
    ("answer", "kind"),
    [
        (refuses(429, "Too many tokens, please wait before trying again."), "rate_limit"),
        (refuses(504, "context deadline exceeded"), "server"),
        (refuses(500, "cannot parse: print('the request was flagged')"), "server"),
        (refuses(500, code="content_filter_error"), "server"),
        (
            refuses(400, "Empty content", code="invalid_prompt", metadata={"error_type": "invalid_prompt"}),
            "bad_request",
        ),
        ([sse({"type": "error", "error": {"type": "never_seen"}})], "server"),
    ],
)
def test_trouble_that_only_sounds_like_the_models_is_the_endpoints(ask, answer, kind):
    assert ask(answer).error.kind == kind


def test_the_cause_that_a_gateway_wraps_is_shown(ask):
    got = ask(relayed(400, json.dumps({"error": {"message": "tools.0 has no name"}})))
    assert "Provider returned error: tools.0 has no name" in str(got.error)


@pytest.mark.parametrize("status", [413, 429])
def test_a_request_that_can_never_fit_is_sent_once(ask, status):
    words = "Request too large for model `m` on tokens per minute (TPM): Limit 8000, Requested 9000."
    got = ask(refuses(status, words, code="rate_limit_exceeded"), max_retries=4)
    assert (got.error.kind, len(got.server.requests)) == ("too_large", 1)
    assert "concurrency" not in str(got.error)


def test_a_spent_gateway_budget_is_not_retried(ask):
    got = ask(Answer([b'{"error": {"type": "budget_exceeded"}}'], 429), max_retries=4)
    assert (got.error.kind, len(got.server.requests)) == ("quota", 1)


def test_an_error_of_any_shape_is_classified_and_nonsense_is_never_the_models():
    chance = random.Random(14)
    keys = ["error", "message", "metadata", "raw", "code", "status", "details", "param", "detail", "retryDelay"]

    def value(depth):
        if depth == 0 or chance.random() < 0.2:
            return chance.choice([None, True, 7, -1.5, "", "x", "{", [], {}])
        table = {key: value(depth - 1) for key in chance.sample(keys, 3)}
        return chance.choice([table, table, [table], json.dumps(table)])

    for _ in range(300):
        error = classify(value(4), chance.choice([None, 400, 402, 429, 500]))
        assert isinstance(error, EndpointError)
