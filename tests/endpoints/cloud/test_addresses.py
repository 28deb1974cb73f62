"""Where each cloud's requests go, what they hold, and what they cost."""

from pathlib import Path

import anthropic
import openai
import pytest
from openai.providers import bedrock, vertex

from harness.config import Config, EndpointConfig
from harness.errors import UsageError
from harness.pricing import PriceList
from harness.records import Usage
from tests.support.clouds import AZURE, BEDROCK, KEY, VERTEX, frames
from tests.support.wire import turn

CHAT, RESPONSES = {"api": "openai-chat"}, {"api": "openai-responses"}
DATED = {**AZURE, "api_version": "2025-04-01-preview"}
QUERY = "?api-version=2025-04-01-preview"
RESOURCE = {**AZURE, "base_url": "https://r.openai.azure.com"}
IN_PROJECT = "/v1/projects/p/locations/global"


@pytest.mark.parametrize(
    ("settings", "path", "header"),
    [
        (AZURE, "/openai/v1/responses", "authorization"),
        ({**AZURE, **CHAT, "path": "/openai/v1/"}, "/openai/v1/chat/completions", "authorization"),
        ({**AZURE, "api_version": "preview"}, "/openai/v1/responses?api-version=preview", "authorization"),
        (DATED, f"/openai/responses{QUERY}", "api-key"),
        ({**DATED, **CHAT, "deployment": "d"}, f"/openai/deployments/d/chat/completions{QUERY}", "api-key"),
        (
            {**DATED, **CHAT, "path": "/openai/deployments/d/chat/completions"},
            f"/openai/deployments/d/chat/completions{QUERY}",
            "api-key",
        ),
        ({**BEDROCK, "model": "us.a.b-v1:0"}, "/model/us.a.b-v1:0/invoke-with-response-stream", "authorization"),
        ({**BEDROCK, **CHAT}, "/openai/v1/chat/completions", "authorization"),
        ({**BEDROCK, **RESPONSES}, "/openai/v1/responses", "authorization"),
        ({**VERTEX, "model": "c@1"}, f"{IN_PROJECT}/publishers/anthropic/models/c@1:streamRawPredict", "authorization"),
        ({**VERTEX, **CHAT}, f"{IN_PROJECT}/endpoints/openapi/chat/completions", "authorization"),
        ({**VERTEX, **RESPONSES}, f"{IN_PROJECT}/publishers/openai/v1/responses", "authorization"),
    ],
)
def test_a_request_has_its_path_and_only_its_own_key(talk, monkeypatch, settings, path, header):
    for name in ("OPENAI_API_KEY", "OPENAI_ORG_ID", "ANTHROPIC_API_KEY", "AZURE_OPENAI_AD_TOKEN"):
        monkeypatch.setenv(name, "of-another-account")
    monkeypatch.setenv("AWS_BEARER_TOKEN_BEDROCK", "of-another-account")
    parts = turn(text="Hello.", api=settings.get("api", "openai-responses" if "/openai" in path else "anthropic"))
    run = talk(frames(parts) if "invoke" in path else parts, api_key_env="TEST_KEY", **settings)
    assert (run.server.paths, run.replies[0].text, run.replies[0].turn.output_tokens) == ([path], "Hello.", 20)
    [headers] = run.server.headers
    assert {name: text for name, text in headers.items() if KEY in text or "another" in text} == {
        header: KEY if header == "api-key" else f"Bearer {KEY}"
    }
    assert headers["accept-encoding"] == "identity"


def test_with_no_base_url_the_address_is_the_sdks_own():
    aws, google = {"region": "eu-west-1", "api_key": KEY}, {"project": "p", "token_provider": str}
    cases = [
        ({**BEDROCK, "region": "eu-west-1"}, anthropic.AnthropicBedrock(aws_region="eu-west-1", api_key=KEY)),
        ({**BEDROCK, **CHAT, "region": "eu-west-1"}, openai.OpenAI(provider=bedrock(endpoint="runtime", **aws))),
        ({**VERTEX, **RESPONSES}, openai.OpenAI(provider=vertex(location="global", **google))),
        *(({**VERTEX, "region": one}, anthropic.AnthropicVertex(region=one)) for one in ("global", "eu", "us-east5")),
    ]
    for settings, client in cases:
        assert EndpointConfig(model="m", **settings).url == str(client.base_url).rstrip("/")


def test_azure_gets_the_deployments_name_and_openais_own_fields(talk):
    [body] = talk(
        turn(text="Hi."), **AZURE, **CHAT, api_key_env="TEST_KEY", deployment="d", max_output_tokens=9
    ).server.requests
    assert (body["model"], body["max_completion_tokens"], "service_tier" in body) == ("d", 9, False)


@pytest.mark.parametrize("cloud", [BEDROCK, VERTEX], ids=lambda cloud: cloud["provider"])
def test_only_the_last_block_is_marked_for_the_cache(talk, cloud):
    parts = turn(text="Hi.", api="anthropic")
    run = talk(frames(parts) if cloud is BEDROCK else parts, **cloud, api_key_env="TEST_KEY", turns=2)
    body = run.server.requests[1]
    assert body.keys() & {"anthropic_version", "model", "cache_control"} == {"anthropic_version"}
    assert ["cache_control" in str(message) for message in body["messages"]] == [False, False, True]


@pytest.mark.parametrize(
    ("settings", "model", "times_the_makers"),
    [
        (BEDROCK, "global.anthropic.claude-opus-5-5", 1),
        ({**BEDROCK, "region": "eu-west-1"}, "eu.anthropic.claude-opus-5-5", 1.1),
        ({**BEDROCK, "region": "us-gov-west-1"}, "us-gov.anthropic.claude-opus-5-5", None),
        ({**BEDROCK, **CHAT, "region": "eu-west-1"}, "openai.gpt-oss-120b-1:0", None),
        (BEDROCK, "arn:aws:bedrock:us-east-1:1:application-inference-profile/a", None),
        (VERTEX, "claude-opus-5-5", 1),
        ({**VERTEX, "region": "us-east5"}, "claude-opus-5-5", None),
        (VERTEX, "claude-2", None),  # which only Anthropic's list has
        ({**VERTEX, **CHAT}, "google/gemini-3.8-flash", 1),
        (RESOURCE, "gpt-6.2-sol", None),
        ({**RESOURCE, "deployment": "d", "price_provider": "azure"}, "gpt-6.2-sol", 1),
    ],
)
def test_a_price_is_the_clouds_own_or_unknown(settings, model, times_the_makers):
    def cost(**settings):
        return PriceList(EndpointConfig(**settings)).cost(Usage(input_tokens=1000, output_tokens=100), None)

    maker = "anthropic" if "claude" in model else "gemini" if "gemini" in model else "openai"
    listed = cost(provider=maker, model=model.split("anthropic.")[-1].removeprefix("google/"))
    assert cost(**settings, model=model) == (times_the_makers and pytest.approx(times_the_makers * listed))


@pytest.mark.parametrize(
    ("settings", "said"),
    [
        (AZURE, "azure needs `base_url`"),
        ({"provider": "bedrock"}, "bedrock needs `region`"),
        ({"provider": "vertex", "region": "global"}, "vertex needs `project`"),
        ({**BEDROCK, "region": "example.com/"}, '`region` should look like "us-east-1"'),
        ({"provider": "openai", "region": "eu"}, "`region` goes only with `provider` bedrock or vertex"),
        ({**AZURE, "base_url": f"https://r.test/openai{QUERY}"}, "move the version to `api_version`"),
        ({**AZURE, "base_url": "https://r.test/openai/deployments/d"}, "a deployment's URL needs `api_version`"),
        ({**RESOURCE, "transport": "websocket"}, "no WebSocket transport for azure"),
        ({**BEDROCK, "agent": "claude-code"}, "an outside agent cannot use the provider bedrock"),
    ],
)
def test_what_cannot_work_is_refused_when_the_config_is_read(settings, said):
    with pytest.raises(UsageError, match=said):
        Config.from_table({"configs": {"a": {"model": "m", **settings}}}, Path("breakeven.toml"))
