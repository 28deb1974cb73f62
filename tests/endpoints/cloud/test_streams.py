"""Bedrock's binary frames, and each cloud's errors."""

import json

import anthropic
import pytest

from harness.endpoints import Stop
from tests.support.clouds import AZURE, BEDROCK, KEY, VERTEX, event_stream, frame, frames
from tests.support.server import Answer, refuses
from tests.support.wire import FIX, sse, turn

WHOLE = frames(turn(FIX, text="Voilà.", api="anthropic"))
KEYED = {**BEDROCK, "api_key_env": "TEST_KEY"}


def exception(name, message="no"):
    return frame(json.dumps({"message": message}).encode(), message_type="exception", exception_type=name)


def aws_error(status, name, message="no"):
    headers = {"x-amzn-ErrorType": f"{name}:http://internal.amazon.com/coral/"}
    return Answer([json.dumps({"message": message}).encode()], status, headers)


def test_frames_split_anywhere_give_what_the_sdk_reads(talk):
    data = b"".join(WHOLE)
    run = talk(event_stream([data[start : start + 7] for start in range(0, len(data), 7)]), **KEYED)
    [reply] = run.replies
    client = anthropic.AnthropicBedrock(base_url=run.server.url, aws_region="us-east-1", api_key=KEY)
    with client, client.messages.create(model="m", max_tokens=9, messages=[], stream=True) as stream:
        deltas = [event.delta for event in stream if event.type == "content_block_delta"]
    assert reply.text == "".join(getattr(delta, "text", "") for delta in deltas) == "Voilà."
    assert reply.calls[0].arguments == "".join(getattr(delta, "partial_json", "") for delta in deltas)


def test_a_frame_is_stamped_when_it_arrives(talk):
    [reply] = talk(event_stream([*WHOLE[:2], 0.1, WHOLE[2], 0.1, *WHOLE[3:]]), **KEYED).replies
    assert (reply.turn.ttft_seconds >= 0.1, reply.turn.seconds >= 0.2) == (True, True)


@pytest.mark.parametrize(
    ("answer", "kind", "is_retried"),
    [
        ([*WHOLE[:3], exception("throttlingException")], "rate_limit", True),
        ([*WHOLE[:3], exception("modelStreamErrorException")], "server", True),
        ([exception("validationException")], "bad_request", False),
        ([frame(b"", message_type="error", error_code="InternalFailure", error_message="no")], "server", True),
        ([*WHOLE[:3], WHOLE[3][:-9]], "dropped", True),
        ([*WHOLE[:3], WHOLE[3][:-9] + b"damaged.."], "malformed", True),
        ([frame(b"{}", message_type="event", event_type="chunk")], "malformed", True),
        ([b"<html>Sign in to this network</html>"], "malformed", True),
        (aws_error(429, "ThrottlingException", "Too many tokens, please wait."), "rate_limit", True),
        (aws_error(400, "ServiceQuotaExceededException"), "rate_limit", True),
        (aws_error(424, "ModelErrorException"), "server", True),
        (aws_error(403, "ExpiredTokenException"), "auth", False),
        (aws_error(400, "ValidationException", "The provided model identifier is invalid."), "not_found", False),
    ],
)
def test_an_error_from_bedrock(talk, answer, kind, is_retried):
    error = talk(answer, **KEYED).error
    assert (error.kind, error.retry) == (kind, is_retried)


@pytest.mark.parametrize(
    ("cloud", "answer", "kind"),
    [
        (AZURE, refuses(404, "The API deployment does not exist.", code="DeploymentNotFound"), "not_found"),
        (AZURE, refuses(401, "Access denied due to invalid subscription key.", code="401"), "auth"),
        (VERTEX, Answer([b'[{"error": {"code": 429, "status": "RESOURCE_EXHAUSTED"}}]'], 429), "rate_limit"),
        (VERTEX, refuses(403, "Permission denied on resource project p.", code=403), "auth"),
    ],
)
def test_an_error_from_azure_or_vertex(talk, cloud, answer, kind):
    assert talk(answer, **cloud, api_key_env="TEST_KEY").error.kind == kind


@pytest.mark.parametrize(
    ("cloud", "answer", "stop"),
    [
        (BEDROCK, aws_error(400, "ValidationException", "Input is too long for requested model."), Stop.CONTEXT),
        (BEDROCK, [exception("validationException", "prompt is too long")], Stop.CONTEXT),
        (AZURE, refuses(400, "The response was filtered.", code="content_filter"), Stop.REFUSAL),
    ],
)
def test_an_error_that_is_the_models_doing(talk, cloud, answer, stop):
    assert talk(answer, **cloud, api_key_env="TEST_KEY").replies[0].stop is stop


def test_azures_filter_results_are_not_the_first_token(talk):
    filtered = sse({"id": "", "model": "", "choices": [], "prompt_filter_results": [{"prompt_index": 0}]})
    [reply] = talk([filtered, 0.05, *turn(text="Hi.")], **AZURE, api="openai-chat", api_key_env="TEST_KEY").replies
    assert (reply.text, reply.turn.deviations, reply.turn.ttft_seconds >= 0.05) == ("Hi.", [], True)
