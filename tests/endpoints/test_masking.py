import base64
import html
import json
from pathlib import Path
from urllib.parse import quote, quote_plus

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from harness.endpoints.masking import Masker
from tests.support.server import Answer
from tests.support.wire import FINISH, turn

KEY = "dummy/Left0123+Right4567="
ENCODINGS = [
    str,
    quote,
    quote_plus,
    html.escape,
    lambda key: quote(quote(key, safe=""), safe=""),
    lambda key: "".join(f"%{ord(char):02x}" for char in key),
    lambda key: json.dumps(key)[1:-1].replace("/", "\\/"),
    lambda key: json.dumps(json.dumps(key)[1:-1].replace("/", "\\/"))[1:-1],
    lambda key: "".join(f"\\u{ord(char):04X}" for char in key),
    lambda key: "".join(f"&#x{ord(char):X};" for char in key),
    lambda key: key.encode().hex(),
]


@pytest.mark.parametrize(
    ("answers", "exit_code"),
    [
        ([Answer([b""], 307, {"Location": f"/login?key={quote(KEY, safe='')}"})], 3),
        ([turn(("read_file", '{"path": "' + KEY.replace("/", "\\/"))), turn(FINISH)], 0),
    ],
    ids=["percent-encoded in a redirect", "escaped in broken arguments"],
)
def test_an_encoded_key_reaches_no_file_or_message(play, monkeypatch, answers, exit_code):
    monkeypatch.setenv("MY_KEY", KEY)
    played = play(*answers, api_key_env="MY_KEY", exit_code=exit_code)
    text = played.result.output + "".join(path.read_text() for path in Path("out").rglob("*") if path.is_file())
    assert "[redacted]" in text
    assert "Left0123" not in text


@settings(max_examples=25)
@given(st.text("abXY09/+=-_.&\"'", min_size=8, max_size=16))
def test_any_key_is_masked_whole_in_every_encoding(key):
    masker = Masker([f"Bearer {key}"])
    for encode in ENCODINGS:
        assert masker.mask(f"<< {encode(key)} >>") == "<< [redacted] >>"


@pytest.mark.parametrize("user", ["", "a:", "ab:", "abc:"])
@pytest.mark.parametrize("encode", [base64.b64encode, base64.urlsafe_b64encode])
def test_a_key_is_masked_wherever_it_starts_in_base64(user, encode):
    before, after = Masker([KEY]).mask(encode(f"{user}{KEY}".encode()).decode()).split("[redacted]")
    assert len(before) <= 2 * len(user)
    assert len(after.rstrip("=")) <= 1


def test_a_placeholder_key_garbles_no_words():
    assert Masker(["ollama", KEY]).mask("ollama is at 100%25 \\/ dummy") == "ollama is at 100%25 \\/ dummy"
