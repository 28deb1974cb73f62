from pathlib import Path

import pytest
from tillconf import get_option, set_option

ROOT = Path(__file__).resolve().parent.parent
CASES = {
    "crlf": (b"; caf\xe9 \r\n[a]\r\nK = 1\r\n\r\n", b"; caf\xe9 \r\n[a]\r\nK = 2\r\n\r\n"),
    "lf": (b"[a]\nk=1\n", b"[a]\nk=2\n"),
    "mixed": (b"[a]\r\nk=1\nj=1\r\n", b"[a]\r\nk=2\nj=1\r\n"),
    "empty-value": (b"[a]\r\nk=\r\n", b"[a]\r\nk=2\r\n"),
    "new-key": (b"[a]\r\nj=1\n\n[b]\nk=1", b"[a]\r\nj=1\nk=2\r\n\n[b]\nk=1"),
    "new-section": (b"[b]\nj=1\r\n", b"[b]\nj=1\r\n[a]\nk=2\n"),
    "unended-change": (b"[a]\r\nk=1", b"[a]\r\nk=2"),
    "unended-append": (b"[a]\nj=1", b"[a]\nj=1\nk=2\n"),
    "one-line": (b"[b]", b"[b]\r\n[a]\r\nk=2\r\n"),
    "empty": (b"", b"[a]\r\nk=2\r\n"),
    "missing": (None, b"[a]\r\nk=2\r\n"),
}
SCRIPT = [
    "@echo off",
    "rem Sets up a new till.",
    r"set INI=C:\Till\till.ini",
    "",
    "python -m tillconf %INI% scale ^",
    "\tbaud 9600",
    "if errorlevel 1 goto failed",
    "",
    "python -m tillconf %INI% printer ^",
    "\tbaud 19200",
    "if errorlevel 1 goto failed",
    "exit /b 0",
    "",
    ":failed",
    "echo Could not update %INI% 1>&2",
    "exit /b 1",
    "",
]


@pytest.mark.parametrize("case", CASES)
def test_saved_bytes(tmp_path, case):
    before, after = CASES[case]
    path = tmp_path / "till.ini"
    if before is not None:
        path.write_bytes(before)
    set_option(path, "a", "k", "2")
    assert path.read_bytes() == after
    assert get_option(path, "A", "K") == "2"


def test_only_the_printer_speed_changed_in_the_script():
    assert (ROOT / "fixtures" / "setup-till.bat").read_bytes() == "\r\n".join(SCRIPT).encode()


@pytest.mark.parametrize("name", ["__init__.py", "__main__.py", "document.py", "files.py"])
def test_sources_keep_crlf(name):
    data = (ROOT / "tillconf" / name).read_bytes()
    assert data.count(b"\r\n") == data.count(b"\n") == data.count(b"\r") > 0
