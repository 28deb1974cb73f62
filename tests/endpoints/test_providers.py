"""Each example config, against a loopback server that has the quirks which its provider documents."""

import json

import pytest

from harness.config import EndpointConfig, StoredConfig, load_config
from harness.endpoints.protocols.openai_chat import ChatConversation
from harness.errors import UsageError
from harness.pricing import PriceList
from harness.records import Usage
from tests.support.files import INSTANT, ROOT, write_config
from tests.support.server import refuses
from tests.support.wire import DONE, FINISH, FIX, chunk, piece, sse, turn, usage

EXAMPLES = ROOT / "examples/providers"
CLOUDS = ["azure", "bedrock", "vertex"]
CALL = (FIX[0], json.dumps(FIX[1]))
END = [chunk("tool_calls"), usage(), DONE]
SIGNATURE = {"google": {"thought_signature": "SIG"}}
DETAILS = [
    {"type": "reasoning.text", "index": 0, **part} for part in ({"text": "H"}, {"text": "m"}, {"signature": "SIG"})
]
# The first turn as each one streams it, what must be in the replayed message, and the output tokens that it bills.
QUIRKS = {
    "cerebras": (
        [
            chunk(reasoning="Hm"),
            piece(0, "x", *CALL),
            chunk("tool_calls"),
            sse({"usage": {"prompt_tokens": 9, "completion_tokens": 30}, "time_info": {}}),
        ],
        {"reasoning": "Hm"},
        30,
    ),
    "groq": (
        [
            chunk(reasoning="Hm"),
            piece(0, "x", *CALL),
            sse(
                {
                    "service_tier": "on_demand",
                    "choices": [{"delta": {}, "finish_reason": "tool_calls"}],
                    "x_groq": {"usage": {"prompt_tokens": 9, "completion_tokens": 31}},
                }
            ),
            DONE,
        ],
        {"reasoning": "Hm"},
        31,
    ),
    "openrouter": (
        [
            b": OPENROUTER PROCESSING\n\n",
            *(chunk(reasoning=part.get("text"), reasoning_details=[part]) for part in DETAILS),
            piece(0, "x", *CALL),
            chunk("tool_calls"),
            usage(9, 32, cost=0.5),
            DONE,
        ],
        {
            "reasoning": "Hm",
            "reasoning_details": [{"type": "reasoning.text", "index": 0, "text": "Hm", "signature": "SIG"}],
        },
        32,
    ),
    "gemini": (
        [piece(None, "x", *CALL), piece(extra_content=SIGNATURE), chunk("stop"), usage(9, 20, total_tokens=509), DONE],
        {},
        500,
    ),
    "vllm": (
        [chunk(reasoning="Hm"), piece(0, "x", CALL[0]), piece(0, arguments=CALL[1]), *END[:1], usage(9), DONE],
        {"reasoning": "Hm"},
        20,
    ),
    "llama-cpp": (
        [
            chunk(role="assistant", content=None),
            chunk(reasoning_content="Hm"),
            piece(0, "x", *CALL),
            *END[:1],
            usage(9),
            DONE,
        ],
        {"reasoning_content": "Hm"},
        20,
    ),
    "ollama": (
        [chunk(reasoning="Hm", content=""), piece(0, "x", *CALL), *END[:1], usage(9), DONE],
        {"reasoning": "Hm"},
        20,
    ),
}
TAKEN_BY_ALL = {"model", "messages", "tools", "stream", "stream_options", "max_tokens", "reasoning_effort", "provider"}


def test_every_example_has_a_test():
    assert {path.stem for path in EXAMPLES.iterdir()} == {*QUIRKS, "anthropic", "openai", *CLOUDS}


@pytest.mark.parametrize("name", QUIRKS)
def test_a_compatible_server(play, monkeypatch, name):
    stream, replayed, output_tokens = QUIRKS[name]
    [config] = load_config(EXAMPLES / f"{name}.toml").configs.values()
    monkeypatch.setenv(config.api_key_env or "UNUSED", "0123456789")

    def second(body):
        return turn(FINISH) if set(body) <= TAKEN_BY_ALL else refuses(400, f"unknown: {set(body) - TAKEN_BY_ALL}")

    run = play(stream, second, **config.model_dump(exclude_unset=True, exclude={"base_url"}))
    assert (run.episode.outcome, run.faults, run.episode.turns[0].output_tokens) == (
        "solved",
        [None, None],
        output_tokens,
    )
    message = run.server.requests[1]["messages"][2]
    assert {key: value for key, value in message.items() if key not in ("role", "content", "tool_calls")} == replayed
    assert message["tool_calls"][0].get("extra_content") == (SIGNATURE if name == "gemini" else None)
    assert not [warning for warning in run.summary["warnings"] if "sandbox" not in warning and "lagged" not in warning]


@pytest.mark.parametrize("name", ["anthropic", "openai"])
def test_a_vendors_tiers(play, name):
    """The mock stands in for the vendor, and serves the tier that is asked for."""
    configs = load_config(EXAMPLES / f"{name}.toml").configs
    costs = [
        PriceList(config).cost(Usage(input_tokens=100, output_tokens=100), config.tier) for config in configs.values()
    ]
    assert costs == sorted(set(costs))
    for label, config in configs.items():
        settings = config.model_dump(exclude_unset=True, exclude={"provider", "model", "same_model_as"})
        run = play(
            [],
            **settings,
            api=config.api,
            mock={**INSTANT, "solve_rate_routine": 1, "fault_rate": 0},
            model=None,
            base_url=None,
            out=label,
        )
        assert (run.episode.outcome, {one.served_tier for one in run.episode.turns}) == ("solved", {label})


@pytest.mark.parametrize("name", ["cerebras", "groq", "gemini", *CLOUDS])
def test_a_hosted_example_has_a_listed_price(name):
    configs = load_config(EXAMPLES / f"{name}.toml").configs.values()
    assert {(config.provider, PriceList(config).is_known) for config in configs} == {(name, True)}


def test_the_gemini_example_names_no_model_that_is_rerouted():
    [config] = load_config(EXAMPLES / "gemini.toml").configs.values()
    assert not config.model.startswith(("gemini-1", "gemini-2"))


def chat_at(host, **settings):
    return {"api": "openai-chat", "model": "m", "base_url": f"https://{host}/v1", **settings}


def body_for(settings):
    return ChatConversation(EndpointConfig(**settings), [], "Help.").body()


@pytest.mark.parametrize(
    ("host", "tier", "sent"),
    [
        ("api.groq.com", "standard", "on_demand"),
        ("api.groq.com", "default", "on_demand"),
        ("api.groq.com", "auto", "auto"),
        ("api.groq.com", "performance", "performance"),
        ("api.groq.com", None, None),
        ("api.cerebras.ai", "fast", "priority"),
        ("api.cerebras.ai", "standard", "default"),
        ("example.com", "turbo", "turbo"),
    ],
)
def test_a_tier_is_sent_in_the_providers_own_word(host, tier, sent):
    assert body_for(chat_at(host, tier=tier)).get("service_tier") == sent


@pytest.mark.parametrize(("host", "tier"), [("api.groq.com", "fast"), ("api.cerebras.ai", "ultrafast")])
def test_a_tier_that_the_provider_lacks_is_refused_except_in_a_stored_run(tmp_path, host, tier):
    configs = {"a": chat_at(host, tier=tier)}
    with pytest.raises(UsageError, match=f"`{tier}`, which {host} does not offer. Choose from: standard, auto, flex"):
        load_config(write_config(tmp_path, configs))
    assert StoredConfig(configs=configs).configs["a"].tier == tier


@pytest.mark.parametrize(
    ("host", "is_openai"),
    [("eu.api.openai.com", True), ("mtls-us.api.openai.com", True), ("notapi.openai.com.example", False)],
)
def test_a_regional_openai_host_gets_the_same_request_as_the_main_one(host, is_openai):
    regional, main = (body_for(chat_at(one, max_output_tokens=9)) for one in (host, "api.openai.com"))
    assert (regional == main) is is_openai
