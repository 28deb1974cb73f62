import json
from pathlib import Path

import pytest
from phrasebook import Translator, labels

EXPECTED = json.loads(Path(__file__).with_name("expected.json").read_text(encoding="utf-8"))
COUNTS = {
    "en": {"one": [1, -1], "other": [0, 2, 21]},
    "fr": {"one": [0, 1, -1], "other": [2, 101, -2]},
    "ru": {"one": [1, 21, 101, -1], "few": [2, 4, 23, -2], "many": [0, 5, 11, 12, 14, 111, 112, -9]},
}


@pytest.mark.parametrize("case", sorted(EXPECTED["forms"]))
def test_forms(case):
    locale, key = case.split()
    for category, counts in COUNTS[locale[:2]].items():
        for count in counts:
            wanted = EXPECTED["forms"][case][category].format(name="a", count=str(count).replace("-", "\u2212"))
            assert Translator(locale).plural(key, count, name="a") == wanted


def test_plain_messages_are_unchanged():
    for locale, messages in EXPECTED["plain"].items():
        assert {key: Translator(locale).text(key) for key in messages} == messages


def test_fallback_uses_the_rule_of_the_catalogue():
    assert Translator("ru").plural("share.people", 1021) == "Shared with 1\xa0021 people"
    assert Translator("fr-CA").plural("share.people", 0) == "Shared with 0 people"
    assert Translator("de").plural("share.people", 1) == "Shared with 1 person"
    assert Translator("fr-CA").plural("files.selected", 0) == Translator("fr").plural("files.selected", 0)


def test_errors():
    with pytest.raises(TypeError):
        Translator("en").plural("drive.full", 1)
    with pytest.raises(TypeError):
        Translator("en").text("share.people", count=1)
    with pytest.raises(KeyError):
        Translator("en").plural("missing", 1)


def test_labels():
    assert labels.selection_label(Translator("en"), ["a"]) == "Selected: 1 file"
    assert labels.trash_label(Translator("en"), "a", 1) == "\u201ca\u201d will be erased in 1\xa0day"
