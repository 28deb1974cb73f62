"""What is asked for, and what it costs."""

import json

import pytest

from harness.agent import tools_of
from harness.config import EndpointConfig
from harness.endpoints.client import CONVERSATIONS
from harness.pricing import PriceList
from harness.records import Usage
from tests.support.wire import APIS, FINISH, FIX, turn


def request(api, **settings):
    config = EndpointConfig(api=api, model="m", **settings)
    tools = [
        {"name": tool.name, "description": "", "parameters": tool.parameters} for tool in tools_of(config).values()
    ]
    return CONVERSATIONS[api](config, tools, "Be good.").body()


def test_a_compatible_server_gets_nothing_optional(ask):
    sent = ask(turn()).request
    assert set(sent) == {"model", "messages", "tools", "stream", "stream_options"}
    assert "strict" not in json.dumps(sent)


def test_the_vendors_defaults_are_made_comparable():
    chat, responses, messages = map(request, APIS)
    assert chat["service_tier"] == responses["service_tier"] == "default"
    assert chat["tools"][0]["function"]["strict"] is responses["tools"][0]["strict"] is responses["store"] is False
    assert responses["input"] == [{"role": "developer", "content": "Be good."}]
    assert (messages["cache_control"], messages["tools"][0]["eager_input_streaming"]) == ({"type": "ephemeral"}, True)
    assert "speed" not in messages and "speed" not in request("anthropic", tier="standard")


@pytest.mark.parametrize(
    ("api", "fields"),
    [
        ("openai-chat", {"service_tier": "fast", "reasoning_effort": "high", "max_tokens": 99}),
        ("openai-responses", {"service_tier": "fast", "reasoning": {"effort": "high"}, "max_output_tokens": 99}),
        ("anthropic", {"speed": "fast", "output_config": {"effort": "high"}, "max_tokens": 99}),
    ],
)
def test_each_setting_reaches_the_wire(ask, api, fields):
    settings = {"tier": "fast", "reasoning_effort": "high", "max_output_tokens": 99, "prompt_caching": False}
    got = ask(turn(api=api), api=api, **settings, headers={"X-Team": "a"}, extra_body={"top_k": 3})
    assert got.request.items() >= {**fields, "top_k": 3}.items()
    assert "cache_control" not in got.request
    assert got.server.headers[0]["x-team"] == "a"


def test_extra_body_merges_and_omit_reaches_inside():
    sent = request(
        "openai-responses", reasoning_effort="low", extra_body={"reasoning": {"summary": "auto"}}, omit=["tools.strict"]
    )
    assert sent["reasoning"] == {"effort": "low", "summary": "auto"}
    assert "strict" not in sent["tools"][0]


@pytest.mark.parametrize("api", ["openai-chat", "openai-responses"])
def test_strict_mode_forces_nulls_that_are_no_fault(play, api):
    run = play(
        turn(("read_file", {"path": "calc.py", "start_line": None, "end_line": None}), FINISH, api=api),
        api=api,
        strict_tools=True,
    )
    tool = run.server.requests[0]["tools"][1]
    tool = tool.get("function", tool)
    assert (tool["strict"], tool["parameters"]["required"]) == (True, ["path", "start_line", "end_line"])
    assert run.faults == [None, None]


@pytest.mark.parametrize("api", APIS)
def test_a_tier_that_was_not_served_is_priced_as_served_and_warned_of(play, api):
    fast, standard = ("fast", "standard") if api == "anthropic" else ("priority", "default")
    model = (
        {"model": "claude-opus-5-5", "price_provider": "anthropic"}
        if api == "anthropic"
        else {"model": "gpt-6.2-sol", "price_provider": "openai"}
    )
    run = play(turn(FIX, api=api, tier=fast), turn(FINISH, api=api, tier=standard), api=api, tier="fast", **model)
    first, second = run.episode.turns
    assert (first.served_tier, second.served_tier) == (fast, standard)
    assert first.cost_usd > second.cost_usd > 0
    assert run.summary["configs"][0]["cost_per_solved_usd"] == pytest.approx(first.cost_usd + second.cost_usd)
    assert [warning for warning in run.summary["warnings"] if "tier" in warning] == [
        f"model: asked for the fast tier, but 1 of 2 turns were served as {standard}. "
        "Its times and prices are those of what was served."
    ]


def test_a_tier_that_the_server_does_not_name_is_not_assumed(play):
    run = play(turn(FINISH), tier="fast", model="gpt-6.2-sol", price_provider="openai")
    assert (run.episode.turns[0].served_tier, run.episode.cost_usd) == (None, None)
    assert any("did not say" in warning for warning in run.summary["warnings"])


USAGE = Usage(
    input_tokens=10_000, cached_tokens=8_000, cache_write_tokens=1_000, output_tokens=500, reasoning_tokens=400
)
OWN = {"prices": {"input": 10, "output": 100, "cache_read": 1}}


@pytest.mark.parametrize(
    ("settings", "served", "dollars"),
    [
        ({"api": "anthropic", "model": "claude-opus-5-5"}, None, (4_000 + 1_600 + 5_000 + 10_000) / 1e6),
        (OWN, None, (20_000 + 8_000 + 50_000) / 1e6),
        ({"prices": {"input": 0, "output": 0}}, None, 0),
        ({**OWN, "tier": "fast", "standard_prices": {"input": 1, "output": 2}}, "default", 11_000 / 1e6),
        ({**OWN, "tier": "fast"}, "default", None),
        ({"model": "no-such-model"}, None, None),
        ({"model": "gpt-6.2-sol", "tier": "warp"}, "warp", None),
        ({"model": "gpt-6.2-sol", "base_url": "http://localhost:8000/v1"}, None, None),
    ],
)
def test_prices(settings, served, dollars):
    cost = PriceList(EndpointConfig(**{"api": "openai-chat", "model": "m", **settings})).cost(USAGE, served)
    assert cost == (None if dollars is None else pytest.approx(dollars))
