import tomllib

from harness.taskgen.staging import to_toml


def test_settings_survive_toml_and_empty_ones_are_left_out():
    awkward = 'C:\\bin "é" \x7f\n😀'
    text = to_toml({"tags": [awkward], "solution_deletes": []}, {"command": awkward, "python": None})
    assert tomllib.loads(text) == {"tags": [awkward], "verify": {"command": awkward}}
