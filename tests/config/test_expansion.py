"""[defaults] and `matrix`."""

import json
import re
import tomllib

import pytest
from jsonschema import Draft202012Validator

from harness.config import load_config
from harness.errors import UsageError
from tests.support.files import ROOT

GPT = '[configs.gpt]\napi = "openai-chat"\n'
MODELS = GPT + 'matrix = { model = ["a", "b"] }\n'


@pytest.fixture
def load(tmp_path):
    def read(text):
        (tmp_path / "breakeven.toml").write_text(text)
        return load_config(tmp_path / "breakeven.toml")

    return read


def test_defaults_and_a_matrix_give_what_whole_tables_give(load):
    short = load(
        '[Defaults]\nAPI = "OpenAI-Chat"\nmax-output-tokens = 9\nheaders = { A = "1" }\n'
        '[configs.gpt]\nMatrix = { Model = ["a", "b"], reasoning-effort = ["low", "high"] }\n'
        '[configs.own]\nmodel = "c"\nMax_Output_Tokens = 5\nheaders = { B = "2" }\n'
    )
    tables = [
        f'[configs.gpt-{model}-{effort}]\nmodel = "{model}"\nreasoning_effort = "{effort}"\n'
        'max_output_tokens = 9\nheaders = { A = "1" }\n'
        for model in "ab"
        for effort in ("low", "high")
    ] + ['[configs.own]\nmodel = "c"\nmax_output_tokens = 5\nheaders = { B = "2" }\n']
    long = load("".join(table + 'api = "openai-chat"\n' for table in tables))
    assert short.model_dump_json() == long.model_dump_json()


def test_a_default_skips_the_configurations_that_it_cannot_apply_to(load):
    configs = load(
        '[defaults]\napi = "openai-responses"\nmodel = "m"\nbase_url = "http://localhost"\napi_key_env = "K"\n'
        'strict_tools = true\nmax_retries = 1\n[configs.real]\n[configs.sim]\nmock = "fast"\n'
        '[configs.codex]\nagent = "codex"\n[configs.both]\nroute = { by = "label", fast = "sim", full = "real" }\n'
    ).configs
    assert {name: (one.model, one.strict_tools, one.max_retries) for name, one in configs.items()} == {
        "real": ("m", True, 1),
        "sim": ("", True, 1),
        "codex": ("m", False, 1),
        "both": ("", False, 4),
    }
    mixed = load('[defaults]\nmock = "fast"\n[configs.sim]\n' + GPT + 'model = "m"')
    assert (mixed.is_simulated("sim"), mixed.is_simulated("gpt")) == (True, False)


@pytest.mark.parametrize(
    ("matrix", "names"),
    [
        ('model = ["org/oss-1.5b", "qwen3:8b", "../X y"]', ["org-oss-1-5b", "qwen3-8b", "X-y"]),
        ('model = "m", strict_tools = [true, false], max_output_tokens = [8]', ["m-true-8", "m-false-8"]),
        ('model = { big = "x/y" }, extra_body = { cold = { temperature = 0 }, usual = {} }', ["big-cold", "big-usual"]),
    ],
)
def test_names_need_no_quotes(load, matrix, names):
    configs = load(f"{GPT}matrix = {{ {matrix} }}").configs
    assert list(configs) == [f"gpt-{name}" for name in names]
    assert configs[f"gpt-{names[0]}"].model in ("org/oss-1.5b", "m", "x/y")


def test_same_model_as_joins_only_those_that_differ_in_serving(load):
    def pairs(text):
        return {name: one.same_model_as for name, one in load(text).configs.items() if one.same_model_as}

    tiers = 'matrix = { tier = ["standard", "fast"], model = ["a", "b"] }\nsame_model_as = "gpt"'
    assert pairs(GPT + tiers) == {"gpt-fast-a": "gpt-standard-a", "gpt-fast-b": "gpt-standard-b"}
    other = MODELS.replace("gpt", "fast").replace('"a", "b"', '"b", "a"') + 'tier = "fast"\nsame_model_as = "gpt"'
    assert pairs(MODELS + other) == {"fast-b": "gpt-b", "fast-a": "gpt-a"}
    assert pairs('[defaults]\nsame_model_as = "a"\nmock = "fast"\n[configs.a]\n[configs.b]') == {"b": "a"}


def test_a_gate_rule_for_a_matrix_holds_for_each_of_its_configurations(load):
    gate = load(
        MODELS + '[gate]\nonly = "gpt"\nnot_worse_than = { gpt = "gpt-a" }\n'
        "[gate.configs.gpt-b]\nMin-Solved-Rate = 0.9\n[gate.configs.gpt]\nmin_solved_rate = 0.5\nmax_cost_usd = 2\n"
    ).gate
    assert (gate.only, gate.not_worse_than) == (["gpt-a", "gpt-b"], {"gpt-b": "gpt-a"})
    assert [gate.thresholds_for(name) for name in gate.only] == [
        {"min_solved_rate": rate, "max_cost_usd": 2} for rate in (0.5, 0.9)
    ]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[defaults]\nteir = 1\n" + MODELS, "in `defaults`: unknown key `teir`. Did you mean `tier`?"),
        ("[default]\n" + MODELS, "Did you mean `defaults`?"),
        ("defaults = 1\n" + MODELS, "in `defaults`: it should be a table"),
        ("[defaults]\nmax_retries = -1\n" + MODELS, "`defaults.max_retries` should be greater"),
        ("[defaults]\nprices = { input = 1 }\n" + MODELS, "`defaults.prices.output` is missing"),
        ("[defaults]\nmatrix = {}\n" + MODELS, "`matrix` cannot be a default"),
        ('[defaults]\ntransport = "websocket"\n' + MODELS, "It takes `transport` from [defaults]."),
        (MODELS + "max_retries = -1", "`configs.gpt.max_retries` should be greater"),
        (MODELS + 'model = "c"', "`model` is set both here and in `matrix`"),
        (MODELS + '[configs.gpt-a]\nmock = "fast"', "in `configs.gpt-a`: `configs.gpt` also gives `gpt-a`"),
        (MODELS + 'same_model_as = "gpt-a"', "would make every `model` of the matrix one model"),
        (MODELS + 'same_model_as = "gpt"', "has no `tier` or `transport`"),
        (MODELS + '[configs.x]\nmock = "fast"\nsame_model_as = "gpt"', "none has the values of `x`"),
        (MODELS + '[run]\nbaseline = "gpt"', "`baseline` names no configuration. Did you mean `gpt-"),
        (MODELS + "[gate.configs.gpt]\nmin_solved_rate = 2", "`gate.configs.gpt.min_solved_rate` should be less"),
        (GPT + 'model = "m"\nmatrix = { max_retries = [1, -2] }', "`configs.gpt.matrix.max_retries` should be"),
        (GPT + 'matrix = { modle = ["a"] }', "in `configs.gpt.matrix`: unknown key `modle`"),
        (GPT + "matrix = { model = [] }", "`model` has no values"),
        (GPT + 'matrix = ["a"]', "should be a table of lists"),
        (GPT + 'matrix = { model = ["a/b", "a:b"] }', "the name `gpt-a-b` comes out twice"),
        (GPT + f'matrix = {{ model = ["{"a" * 99}"] }}', "over 100 characters"),
        (GPT + "matrix = { extra_body = [{ a = 1 }] }", "cannot be part of a name"),
        (GPT + "matrix = {{ model = {0}, tier = {0}, api = {0} }}".format(list(range(999))), "997,002,999 config"),
    ],
    ids=lambda value: value[:40],
)
def test_a_mistake_is_told_once_and_where_it_was_written(load, text, message):
    with pytest.raises(UsageError, match=re.escape(message)) as raised:
        load(text)
    assert len(raised.value.args) == 1 and "breakeven.toml" in raised.value.args[0]


def test_the_example_has_nine_configurations_and_the_schema_knows_its_keys():
    path = ROOT / "examples/matrix.toml"
    assert len({(one.model, one.reasoning_effort) for one in load_config(path).configs.values()}) == 9
    schema = Draft202012Validator(json.loads((ROOT / "schemas/config.json").read_text()))
    schema.validate(tomllib.loads(path.read_text()))
    for wrong in ("[defaults]\nteir = 1", "[defaults]\nmodel = 1", GPT + "matrix.model = []", GPT + "matrix.api = [1]"):
        assert not schema.is_valid(tomllib.loads(wrong))
