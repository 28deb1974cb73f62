import re
import shutil

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from harness.tools.files import Files
from tests.support.files import unavailable, write_files

TEXTS = {
    "a.py": "x = 1\n\nclass <div>:\n    y = 'a--b'\n",
    ".hidden/dos.txt": "one\r\ntwo\r\n",
    ".gitignore": "*.py\n",
    "no newline": "x\ty é",
}


@pytest.fixture(params=["with ripgrep", "without it"])
def search(request, workspace, monkeypatch):
    if request.param == "without it":
        monkeypatch.setenv("PATH", "")
    elif not shutil.which("rg"):
        unavailable("needs ripgrep")
    write_files(workspace.root, {**TEXTS, "binary": "x\0", "__pycache__/a.pyc": "x"})
    return lambda pattern: Files(workspace.files, "/workspace", 30_000).search(pattern).text


PIECES = ["x", "y", "o", "é", "--", r"\<", "div", ".", "^", "$", r"\s", r"\b", r"\w+", "|", "[^x]", r"(?!\s)", r"\Z"]


@settings(max_examples=60)
@given(st.lists(st.sampled_from(PIECES), min_size=1, max_size=3).map("".join))
def test_it_finds_the_lines_that_the_pattern_matches(search, pattern):
    lines = [(name, *line) for name in sorted(TEXTS) for line in enumerate(TEXTS[name].splitlines(), 1)]
    hits = [f"{name}:{number}:{line}" for name, number, line in lines if re.search(pattern, line)]
    assert search(pattern) == ("\n".join(hits) or "No matches.")


def test_a_plain_word_is_found_however_much_text_there_is(search, workspace, monkeypatch):
    monkeypatch.setattr("harness.tools.search.SEARCH_SECONDS", 0.01)
    write_files(workspace.root, {f"big/{number}": "filler\n" * 700_000 for number in range(10)} | {"z": "a needle"})
    assert search("needle") == "z:1:a needle"


def test_a_runaway_pattern_is_stopped_and_not_said_to_have_no_matches(search, workspace, monkeypatch):
    monkeypatch.setattr("harness.tools.search.SEARCH_SECONDS", 0.2)
    write_files(workspace.root, {"slow": "a" * 60 + "!"})
    found = search(r"^(a|aa)+\1$")
    assert "The search was stopped" in found and "No matches" not in found
