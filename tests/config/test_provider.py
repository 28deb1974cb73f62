import json
import tomllib
from pathlib import Path

import pytest

from harness.config import Config, EndpointConfig, StoredConfig
from harness.config.diff import changed_prices, changed_settings
from harness.errors import UsageError
from harness.pricing import PriceList
from harness.records import Usage
from tests.support.wire import FINISH, FIX, turn


def read(text):
    return Config.from_table(tomllib.loads(text), Path("breakeven.toml"))


def one(**settings):
    return Config.from_table({"configs": {"a": {"model": "m", **settings}}}, Path("breakeven.toml"))


def input_price(**settings):
    cost = PriceList(EndpointConfig(**settings)).cost(Usage(input_tokens=1000, output_tokens=0), None)
    return cost and round(cost * 1000, 6)


@pytest.mark.parametrize(
    ("provider", "api", "url", "key"),
    [
        ("anthropic", "anthropic", None, "ANTHROPIC_API_KEY"),
        ("openai", "openai-responses", None, "OPENAI_API_KEY"),
        ("cerebras", "openai-chat", "https://api.cerebras.ai/v1", "CEREBRAS_API_KEY"),
        ("gemini", "openai-chat", "https://generativelanguage.googleapis.com/v1beta/openai/", "GEMINI_API_KEY"),
        ("Groq", "openai-chat", "https://api.groq.com/openai/v1", "GROQ_API_KEY"),
        ("openrouter", "openai-chat", "https://openrouter.ai/api/v1", "OPENROUTER_API_KEY"),
        ("llama_cpp", "openai-chat", "http://localhost:8080/v1", None),
        ("ollama", "openai-chat", "http://localhost:11434/v1", None),
        ("vllm", "openai-chat", "http://localhost:8000/v1", None),
    ],
)
def test_a_provider_resumes_a_run_that_spelt_out_its_address(provider, api, url, key):
    named, spelt = one(provider=provider), one(api=api, base_url=url, api_key_env=key)
    assert named.configs["a"].key_variable == key
    for now in (named, StoredConfig.model_validate(named.model_dump(mode="json"))):
        assert (list(changed_settings(spelt, now, {"a"})), changed_prices(spelt, now)) == ([], [])


def test_behind_a_gateway_a_provider_keeps_its_key_its_fields_and_its_prices(play, monkeypatch, tmp_path):
    monkeypatch.setenv("OPENAI_API_KEY", "sk-0123456789")
    run = play(turn(FIX), turn(FINISH), provider="openai", model="gpt-6.2-sol", max_output_tokens=500)
    assert run.server.headers[0]["authorization"] == "Bearer sk-0123456789"
    assert (run.server.requests[0]["max_completion_tokens"], run.server.requests[0]["service_tier"]) == (500, "default")
    assert run.episode.cost_usd > 0
    was = StoredConfig.model_validate(json.loads((tmp_path / "out/run.json").read_text())["config"])
    now = was.with_each_endpoint(lambda endpoint: {"provider": None})
    assert list(changed_settings(was, now, {"model"})) == ["`provider` of `model` was 'openai' and is now None"]


def test_one_model_has_each_providers_own_price_and_none_on_a_local_server():
    groq, cerebras, vllm = (
        input_price(provider=provider, model=model)
        for provider, model in [("groq", "openai/gpt-oss-120b"), ("cerebras", "gpt-oss-120b"), ("vllm", "gpt-oss-120b")]
    )
    assert (0 < groq != cerebras > 0, vllm) == (True, None)


@pytest.mark.parametrize(
    ("settings", "said"),
    [
        ({"provider": "grok"}, "`grok` is no provider. Choose from: anthropic, "),
        ({"provider": "openai", "base_url": "https://api.groq.com/openai/v1"}, "api.groq.com is another's host"),
        ({"provider": "openai", "agent": "claude-code"}, "openai does not speak `anthropic`"),
        ({"provider": "groq", "tier": "fast", "base_url": "https://gateway.test"}, "does not offer"),
        ({"provider": "groq", "mock": "fast", "model": ""}, "`mock` and `provider` cannot be used together"),
    ],
)
def test_a_mistake_is_named(settings, said):
    with pytest.raises(UsageError, match=said):
        one(**settings)


def test_a_default_key_never_goes_to_another_provider():
    configs = read("""
        defaults = { provider = "openai", model = "m", api_key_env = "TEAM_KEY" }
        configs.same = {}
        configs.other = { provider = "groq" }
        configs.each.matrix.provider = ["openai", "ollama"]
        configs.simulated = { mock = "fast" }
    """).configs
    assert {name: config.key_variable for name, config in configs.items()} == {
        "same": "TEAM_KEY",
        "other": "GROQ_API_KEY",
        "each-openai": "TEAM_KEY",
        "each-ollama": None,
        "simulated": None,
    }


def test_an_address_of_its_own_does_not_get_the_default_providers_key():
    configs = read("""
        defaults = { provider = "openai", model = "m" }
        configs.own = { api = "openai-chat", base_url = "http://localhost:1/v1" }
    """).configs
    assert (configs["own"].provider, configs["own"].key_variable) == (None, None)
