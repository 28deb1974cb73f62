import pytest
from steprunner import Step, render

WINDOWS = {
    "plain": ("C:\\out\\", "C:\\out\\"),
    "empty": ("", '""'),
    "tab": ("a\tb", '"a\tb"'),
    "apostrophe": ("it's", "it's"),
    "share": (r"\\files\build share", r'"\\files\build share"'),
    "trailing": ("C:\\Build Output\\", r'"C:\Build Output\\"'),
    "two-trailing": ("a b\\\\", r'"a b\\\\"'),
    "quote": ('a"b', r'"a\"b"'),
    "run-before-quote": (r'a\\"b', r'"a\\\\\"b"'),
    "json": (r'{"msg":"say \"hi\""}', r'"{\"msg\":\"say \\\"hi\\\"\"}"'),
}


@pytest.mark.parametrize("case", WINDOWS)
def test_windows(case):
    arg, quoted = WINDOWS[case]
    assert render(Step(["run", arg, "next"]), "windows") == f"run {quoted} next"


def test_powershell_arguments():
    assert render(Step(["run", "it's", "", '$a`"b"\\']), "powershell") == "& 'run' 'it''s' '' '$a`\"b\"\\'"


def test_powershell_environment():
    assert render(Step(["run"], {"DIR": r"C:\'a'"}), "powershell") == r"$env:DIR = 'C:\''a'''; & 'run'"


def test_posix_is_unchanged():
    assert render(Step(["run", "it's", "", r"a\b"], {"A": "b c"}), "posix") == r"A='b c' run 'it'\''s' '' 'a\b'"
