import tomllib

from hypothesis import given
from hypothesis import strategies as st

from harness.taskgen.staging import dump_toml, to_toml


def test_settings_survive_toml_and_empty_ones_are_left_out():
    awkward = 'C:\\bin "é" \x7f\n😀'
    text = to_toml({"tags": [awkward], "solution_deletes": []}, {"command": awkward, "python": None})
    assert tomllib.loads(text) == {"tags": [awkward], "verify": {"command": awkward}}


TEXT = st.text("a\"'\\ \t\r\n\x1b\x00é")


@given(st.dictionaries(st.sampled_from(["a", "b.c", "d"]), TEXT | st.lists(TEXT) | st.dictionaries(TEXT, TEXT)))
def test_any_settings_are_read_back_as_written(settings):
    assert tomllib.loads(dump_toml(settings)) == settings


def test_a_script_keeps_its_lines():
    assert "\nmake install" in dump_toml({"environment": {"setup": ["make\nmake install"]}})
