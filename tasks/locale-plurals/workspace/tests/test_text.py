from phrasebook import Translator
from phrasebook.labels import selection_label


def test_unknown_locale_gets_english():
    assert selection_label(Translator("de"), "abc") == "Selected: 3 files"
