import pytest

from harness.config import load_config
from harness.errors import UsageError

CLEAN = '[run]\nmax_turns = 5\ntasks = ["é"]\n\n[configs.One]\napi = "openai-chat"\nmodel = "M"\n'
REAL = '[configs.a]\napi = "anthropic"\nmodel = "m"\n'


@pytest.mark.parametrize(
    "saved",
    [
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("utf-16"),
        CLEAN.replace("\n", "\r\n").encode(),
        CLEAN.replace("\n", "\r").encode(),
        CLEAN.replace("[run]", "[Run]")
        .replace("max_turns", "Max-Turns")
        .replace("openai-chat", "OpenAI_Chat")
        .encode(),
        CLEAN.replace('["é"]', '"é"').replace("5", '"5"').encode(),
    ],
)
def test_a_file_as_people_save_it_reads_like_a_clean_one(tmp_path, saved):
    (tmp_path / "clean").write_bytes(CLEAN.encode())
    (tmp_path / "saved").write_bytes(saved)
    assert load_config(tmp_path / "saved") == load_config(tmp_path / "clean")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "nothing to compare"),
        ("[run]\ntrails = 3\n" + REAL, "unknown key `trails`. Did you mean `trials`?"),
        ("trials = 3\n" + REAL, "`trials` belongs under [run]"),
        ("[run]\ntrials = 0\n" + REAL, "`run.trials` should be greater than or equal to 1, not 0"),
        ("[run]\ntrials = true\n" + REAL, "cannot be true"),
        ("[user]\nfix_share = nan\n" + REAL, "finite"),
        ("[user]\nfix_share = 0,5\n" + REAL, "decimal point"),
        ('[run]\nbaseline = "aa"\n' + REAL, "Did you mean `a`?"),
        ('[configs.a]\napi = "antropic"\nmodel = "m"', "Did you mean `anthropic`?"),
        ('[configs.a]\nmodel = "m"', "`api` is missing"),
        ('[configs.a]\napi = "anthropic"', "`model` is missing"),
        ('[configs.a]\nmock = "distiled"', "Did you mean `distilled`?"),
        ("[configs.a]\nmock = { tokens_per_sec = 5 }", "Did you mean `tokens_per_second`?"),
        (REAL + 'mock = "fast"', "`mock` and `model` cannot be used together"),
        (REAL + 'same_model_as = "a"', "names no other configuration"),
        (REAL + 'base_url = "localhost:8000"', "http://localhost:8000/v1"),
        (REAL + "tier = “fast”", "curly quotes"),
        ('[configs]\napi = "anthropic"', "should be a table"),
        ("x" * 1_000_001, "larger than the limit"),
    ],
    ids=lambda value: value[:30],
)
def test_a_mistake_names_the_file_the_cause_and_the_fix(tmp_path, text, message):
    (tmp_path / "my.toml").write_text(text, encoding="utf-8")
    with pytest.raises(UsageError) as error:
        load_config(tmp_path / "my.toml")
    assert message in str(error.value)
    assert "my.toml" in str(error.value)
    assert "\n" not in str(error.value)


@pytest.mark.parametrize(
    "line",
    [
        'api_key = "KEY"',
        "api_key = KEY",
        'api_key_env = "KEY"',
        'headers = { Authorization = "Bearer KEY" }',
        'extra_body = { api_key = "KEY" }',
        'base_url = "https://user:KEY@example.com"',
        'base_url = "https://example.com?key=KEY"',
    ],
)
def test_a_key_in_the_file_is_refused_and_not_repeated(tmp_path, line):
    key = "gsk_" + "a1B2" * 10
    (tmp_path / "my.toml").write_text(REAL + line.replace("KEY", key))
    with pytest.raises(UsageError) as error:
        load_config(tmp_path / "my.toml")
    assert key not in str(error.value)
