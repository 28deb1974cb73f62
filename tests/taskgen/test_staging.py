import tomllib

from hypothesis import given
from hypothesis import strategies as st

from harness.taskgen.staging import dump_toml

TEXT = st.text("a\"'\\ \t\r\n\x1b\x00\x7fé😀")


@given(st.dictionaries(st.sampled_from(["a", "b.c", "d"]), TEXT | st.lists(TEXT) | st.dictionaries(TEXT, TEXT)))
def test_any_settings_are_read_back_as_written(settings):
    assert tomllib.loads(dump_toml(settings)) == settings


def test_a_script_keeps_its_lines():
    assert "\nmake install" in dump_toml({"environment": {"setup": ["make\nmake install"]}})
