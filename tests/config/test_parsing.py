from pathlib import Path

import pytest

from harness.config import load_config
from harness.config.parsing import decode
from harness.errors import UsageError
from harness.importers.sheets import ENCODINGS

PATH = Path("mine.txt")


@pytest.mark.parametrize("encoding", ENCODINGS)
@pytest.mark.parametrize("word", ["café", "É", "ñ", "€5", "½", "ÄÖÜß", "“x”"])
def test_a_short_text_with_few_accents_keeps_them(encoding, word):
    text = f"config,task\na,{word}"
    assert decode(text.encode(encoding), PATH, 100, ENCODINGS) == text


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_an_accent_on_the_last_line_of_a_long_file_is_kept(encoding):
    text = "a,task\n" * 100_000 + "a,café\n"
    assert decode(text.encode(encoding), PATH, 10**6, ENCODINGS).endswith("a,café\n")


@pytest.mark.parametrize("text", ["", "é", "\x1b[31mé\x1b[0m", "é\0\0\0", "# coding: cp1252\né", "日本語"])
def test_utf8_is_never_taken_for_another_encoding(text):
    assert decode(text.encode(), PATH, 100, ENCODINGS) == text


def test_colour_codes_and_an_end_of_file_mark_do_not_hide_windows_1252():
    assert decode(b"\x1b[1mcaf\xe9\x1b[0m\r\n\x1a", PATH, 100, ENCODINGS) == "\x1b[1mcafé\x1b[0m\n"


def test_another_encoding_is_refused_with_its_line():
    with pytest.raises(UsageError, match="line 2 is not UTF-8 text"):
        decode("Fix it.\nОшибка в сумме.\n".encode("cp1251"), PATH, 100)  # noqa: RUF001


@pytest.mark.parametrize("part", ["a.", '"a".', "'=' . "])
@pytest.mark.parametrize("line", ["{}a = 1", "[{}a]", "[[{}a]]", "x = {{ {}a = 1 }}"])
def test_a_key_with_thousands_of_dots_is_refused_before_it_is_parsed(cli, tmp_path, line, part):
    (tmp_path / "breakeven.toml").write_text("# first\n" + line.format(part * 30_000))
    assert "line 2 has a key of more than 32 dotted parts" in cli("run", exit_code=2).stderr


@pytest.mark.parametrize("quote", ['"', "'", '"""', "'''"])
def test_dots_in_strings_and_comments_are_no_key(tmp_path, quote):
    dots = "a." * 100
    path = tmp_path / "breakeven.toml"
    path.write_text(f"# {dots}\n[configs.m]\napi = 'openai-chat'\nmodel = {quote}{dots}{quote}")
    assert load_config(path).configs["m"].model == dots
