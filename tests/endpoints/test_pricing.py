"""A figure in dollars is right or unknown."""

import json

import pytest

import harness
from harness.config import EndpointConfig
from harness.pricing import PriceList
from harness.records import Usage
from tests.support.server import refuses
from tests.support.wire import (
    DONE,
    FINISH,
    FIX,
    block,
    chunk,
    completed,
    message_end,
    message_start,
    turn,
    usage,
)

OPUS = {"api": "anthropic", "model": "claude-opus-5-5", "price_provider": "anthropic"}
ONE_HOUR = {"cache_creation_input_tokens": 100_000, "cache_creation": {"ephemeral_1h_input_tokens": 100_000}}
HALF_FOR_AN_HOUR = {**ONE_HOUR, "cache_creation": {"ephemeral_1h_input_tokens": 50_000}}
REJECTED = refuses(400, "Failed to call a function", code="tool_use_failed")


@pytest.mark.parametrize(
    ("counts", "cost"),
    [
        (ONE_HOUR, 0.82),
        (HALF_FOR_AN_HOUR, 0.67),
        ({**ONE_HOUR, "speed": "fast"}, 1.64),
        ({**ONE_HOUR, "server_tool_use": {"web_search_requests": 3}}, 0.85),
        ({**ONE_HOUR, "inference_geo": "us"}, 0.902),
        ({**ONE_HOUR, "inference_geo": "global", "output_tokens_details": {"thinking_tokens": 1002}}, 0.82),
    ],
)
def test_everything_in_anthropics_usage_is_priced(ask, counts, cost):
    stream = [message_start(input_tokens=0, **counts), block(0, type="text", text="Hi"), message_end("end_turn", 1000)]
    assert ask(stream, **OPUS).turn.cost_usd == pytest.approx(cost)


@pytest.mark.parametrize(("long_lived", "cost"), [(0, 0.0026), (1000, None)])
def test_a_cache_lifetime_with_no_listed_rate_makes_the_cost_unknown(ask, long_lived, cost):
    inputs = {"cache_write_tokens": 1000, "cache_write_tokens_details": {"ttl_12h_tokens": long_lived}}
    stream = [completed(usage={"input_tokens": 1000, "output_tokens": 10, "input_tokens_details": inputs})]
    answer = ask(stream, api="openai-responses", model="gpt-6.2-sol", price_provider="openai")
    assert answer.turn.cost_usd == pytest.approx(cost)


@pytest.mark.parametrize(("model", "factor"), [("gpt-6.2-sol", 1.1), ("gpt-5.4", 1.1), ("gpt-5.2", 1), ("gpt-4o", 1)])
def test_a_regional_openai_host_has_the_main_ones_price_and_its_surcharge(model, factor):
    def cost_at(host):
        config = EndpointConfig(api="openai-chat", model=model, base_url=f"https://{host}/v1")
        return PriceList(config).cost(Usage(input_tokens=1000, output_tokens=1000), "default")

    assert cost_at("eu.api.openai.com") == pytest.approx(factor * cost_at("api.openai.com"))


@pytest.mark.parametrize("api", ["openai-chat", "openai-responses"])
@pytest.mark.parametrize(
    ("fee", "upstream", "own_key", "cost"),
    [
        (0, 0.036, None, 0.036),
        (0.0018, 0.036, True, 0.0378),
        (0.036, 0.036, False, 0.036),
        (0.036, 0.036, None, 0.036),
        (0, 0.036, False, 0),
        (0, None, True, None),
    ],
)
def test_openrouters_figure_includes_what_the_users_own_key_is_billed(ask, api, fee, upstream, own_key, cost):
    billed = {"cost": fee, "is_byok": own_key, "cost_details": {"upstream_inference_cost": upstream}}
    streams = {
        "openai-chat": [chunk("stop", content="Hi"), usage(**billed), DONE],
        "openai-responses": [completed(usage={"input_tokens": 100, "output_tokens": 20, **billed})],
    }
    assert ask(streams[api], api=api, price_provider="openrouter").turn.cost_usd == pytest.approx(cost)


def as_release_0_1_0_stored_it(folder):
    episode = json.loads((folder / "episodes.jsonl").read_text())
    for stored in episode["turns"]:
        for field in ("billed_usd", "other_usage", "regional"):
            stored.pop(field, None)
    (folder / "episodes.jsonl").write_text(json.dumps(episode) + "\n")


@pytest.fixture
def reprice(cli, tmp_path):
    def run_again(old_line, new_line, old_release):
        if old_release:
            as_release_0_1_0_stored_it(tmp_path / "out")
        config = tmp_path / "breakeven.toml"
        assert old_line in config.read_text()
        config.write_text(config.read_text().replace(old_line, new_line))
        cli("run", config, "--out", "out")
        return harness.load("out").episodes[0].cost_usd

    return run_again


@pytest.mark.parametrize(("old_release", "was_priced"), [(False, True), (True, True), (True, False)])
def test_a_run_with_a_rejected_request_is_repriced(play, reprice, old_release, was_priced):
    play(REJECTED, turn(FIX, FINISH), prices={"input": 4, "output": 20} if was_priced else None)
    change = ('"input" = 4', '"input" = 5') if was_priced else ("api =", "prices = {input = 5, output = 20}\napi =")
    assert reprice(*change, old_release) == pytest.approx((100 * 5 + 20 * 20) / 1e6)


BILLED = [*turn(FIX, FINISH)[:-2], usage(cost=0.5), DONE]


@pytest.mark.parametrize("old_release", [False, True])
def test_repricing_keeps_the_providers_own_figure(play, reprice, old_release):
    play(BILLED, price_provider="openrouter")
    assert reprice("api =", "standard_prices = {input = 5, output = 20}\napi =", old_release) == 0.5


@pytest.mark.parametrize(("old_release", "cost"), [(False, 0.5), (True, None)])
def test_prices_that_are_taken_out_no_longer_count(play, reprice, old_release, cost):
    play(BILLED, price_provider="openrouter", prices={"input": 4, "output": 20})
    assert reprice("\nprices =", "\n# prices =", old_release) == cost
