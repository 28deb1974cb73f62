import argparse
import importlib
import sys

import pytest


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "a").write_text("x,y\n1,2\n")
    (tmp_path / "t").write_text("p\tq\n")

    def call(line):
        try:
            status = importlib.import_module("colpick.cli").main(line.split())
        except SystemExit as stop:
            status = stop.code or 0
        return (status, *capsys.readouterr())

    return call


def test_uses_argparse_only(monkeypatch):
    monkeypatch.setitem(sys.modules, "optparse", None)
    for name in [name for name in sys.modules if name.split(".")[0] == "colpick"]:
        monkeypatch.delitem(sys.modules, name)
    assert isinstance(importlib.import_module("colpick.cli").build_parser(), argparse.ArgumentParser)


OUTPUT = {
    "a": "x,y\n1,2\n",
    "-c2 --col=1,2 a": "y,x,y\n2,1,2\n",
    "a -c 1 a": "x\n1\nx\n1\n",
    "-d , --tab -c2 t": "q\n",
    "--tab -d , -c2 a": "y\n2\n",
    "--header a --no-h": "1,2\n",
    "--no-header --header -s 50 a": "x,y\n",
    "--version": "colpick 2.4.1\n",
}


@pytest.mark.parametrize("line", OUTPUT)
def test_output(run, line):
    assert run(line) == (0, OUTPUT[line], "")


def test_verbosity(run):
    assert [run(f"{flags} a")[2] for flags in ["-vv", "-vv -q", "-vqv"]] == ["a: 2 rows\n", "", "a\n"]


MISTAKES = {
    "-v": "no input files",
    "-c x a": "not a column list: x",
    "-c 0 a": "columns are counted from 1",
    "-d ab a": "the delimiter must be one character",
    "-s 0 a": "the sample must be from 1 to 100",
    "-s x a": "",
    "--unknown a": "",
}


@pytest.mark.parametrize("line", MISTAKES)
def test_mistakes(run, line):
    status, out, err = run(line)
    assert (status, out) == (64, "")
    assert err.strip()
    assert MISTAKES[line] in err


def test_unreadable_file(run):
    assert run("missing") == (1, "", "colpick: cannot read missing\n")


def test_help(run):
    status, out, _ = run("--help")
    assert status == 0
    assert "--sample" in out
    assert "option_strings" not in out
