import json
from datetime import date

import pytest
from jot.cli import main

WEDNESDAY = date(2024, 5, 15)
ITEMS = [
    {"id": 1, "due": "2024-05-19", "tags": ["ops"]},
    {"id": 2, "due": None, "priority": 3},
    {"id": 3, "due": "2024-05-15"},
    {"id": 4, "due": "2024-05-14", "tags": ["ops"]},
    {"id": 5, "due": "2024-05-20", "priority": 1},
    {"id": 6, "due": "2024-05-15", "priority": 1, "tags": ["ops"]},
    {"id": 7, "due": "2024-05-13", "done": True},
    {"id": 8, "due": None},
    {"id": 9, "due": "2023-12-31", "priority": 3},
    {"id": 10, "due": "2024-05-15"},
]


@pytest.fixture
def listed(tmp_path, capsys):
    path = tmp_path / "jot.json"
    path.write_text(json.dumps([{"title": "Chore", **item} for item in reversed(ITEMS)]), encoding="utf-8")

    def run(options, today=WEDNESDAY):
        assert main(["--file", str(path), "list", *options.split()], today=today) == 0
        out = capsys.readouterr().out
        return [] if out == "Nothing to do.\n" else [int(line.split()[0]) for line in out.splitlines()]

    return run


CASES = {
    "--due overdue": [9, 4],
    "--due overdue --all": [9, 4],
    "--due today": [6, 3, 10],
    "--due week": [6, 3, 10, 1],
    "--due week --tag ops": [6, 1],
    "--due none": [8, 2],
    "--due 2024-05-19": [1],
    "--due 2024-05-13": [],
    "--due 2024-05-13 --all": [7],
    "--due 2024-05-14..2024-05-19": [4, 6, 3, 10, 1],
    "--due 2024-05-20..2024-05-20": [5],
    "--due 2024-05-19..": [1, 5],
    "--due ..2024-05-14 --all": [9, 7, 4],
    "--all": [5, 6, 1, 3, 4, 7, 8, 10, 2, 9],
    "--tag ops": [6, 1, 4],
}


@pytest.mark.parametrize("options", CASES)
def test_list(listed, options):
    assert listed(options) == CASES[options]


def test_week_on_sunday_and_monday(listed):
    assert listed("--due week", today=date(2024, 5, 19)) == [1]
    assert listed("--due week", today=date(2024, 5, 13)) == [4, 6, 3, 10, 1]


@pytest.mark.parametrize(
    "when", ["soon", "", "..", "2024-02-30", "2024-05-20..2024-05-19", "2024-05-01..2024-05-02..2024-05-03"]
)
def test_invalid_value(tmp_path, capsys, when):
    assert main(["--file", str(tmp_path / "empty.json"), "list", "--due", when], today=WEDNESDAY) == 2
    assert tuple(capsys.readouterr()) == ("", f"jot: invalid --due value: {when}\n")
