import csv
import io

import pytest
from catalogue.export import export

# name: (value, sheet field, loader field)
CASES = {
    "plain": ("it's 5%", "it's 5%", '"it\'s 5%"'),
    "none": (None, "", r"\N"),
    "empty": ("", '""', '""'),
    "number": (0, "0", "0"),
    "comma": ("a,b", '"a,b"', '"a,b"'),
    "leading-space": (" a", '" a"', '" a"'),
    "trailing-space": ("a ", '"a "', '"a "'),
    "quote": ('27" matte', '"27"" matte"', r'"27\" matte"'),
    "quote-comma": ('27", matte', '"27"", matte"', r'"27\", matte"'),
    "path": (r"C:\new\table", r"C:\new\table", r'"C:\\new\\table"'),
    "final-backslash": ("a,\\", r'"a,\"', r'"a,\\"'),
    "backslash-quote": (r"a\"b", r'"a\""b"', r'"a\\\"b"'),
    "null-marker": (r"\N", r"\N", r'"\\N"'),
    "cr": ("a\rb", '"a\rb"', r'"a\rb"'),
    "lf": ("a\nb", '"a\nb"', r'"a\nb"'),
    "tab": ("a\tb", "a\tb", r'"a\tb"'),
    "nul": ("a\0b", "a\0b", r'"a\0b"'),
    "accent": ("café", "café", '"café"'),
}


@pytest.mark.parametrize("name", CASES)
def test_sheet(name):
    value, field, _ = CASES[name]
    assert export([{"id": 1, "v": value}], ["id", "v"], "sheet") == f"id,v\r\n1,{field}\r\n"


@pytest.mark.parametrize("name", CASES)
def test_loader(name):
    value, _, field = CASES[name]
    assert export([{"id": 1, "v": value}], ["id", "v"], "loader") == f'"id","v"\n1,{field}\n'


def test_sheet_reads_back():
    row = {'size (")': '"a",\r\n\\"b"', "note": "x\ry"}
    text = export([row], list(row))
    assert list(csv.DictReader(io.StringIO(text, newline=""))) == [row]
