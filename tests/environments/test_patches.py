import pytest

from harness.environments import build_task
from harness.suite import load_task
from tests.support.repositories import RIGHT, WRONG, write_source_task

SAVED = {
    "with a BOM": lambda data: b"\xef\xbb\xbf" + data,
    "by autocrlf": lambda data: data.replace(b"\n", b"\r\n"),
    "by PowerShell": lambda data: data.decode().replace("\n", "\r\n").encode("utf-16"),
    "with no last line end": lambda data: data[:-1],
}


@pytest.mark.parametrize("way", SAVED)
def test_a_patch_that_was_saved_again_gives_the_same_files_and_hash(way, tmp_path, any_sandbox):
    files, solution = {"old.py": "# é\n", "calc.py": WRONG}, {"old.py": None, "a.py": "# é\n", "calc.py": RIGHT}
    folder = write_source_task(tmp_path / "calc", files, solution)
    before, patch = load_task(folder).info.hash, folder / "solution.patch"
    patch.write_bytes(SAVED[way](patch.read_bytes()))
    task = build_task(load_task(folder), any_sandbox)
    assert {name: path.read_bytes().decode() for name, path in task.solution.files.items()} == {
        "a.py": "# é\n",
        "calc.py": RIGHT,
    }
    assert (task.solution.deletes, task.info.hash) == (("old.py",), before)


def test_a_patch_to_a_crlf_file_keeps_its_line_ends(tmp_path, any_sandbox):
    folder = write_source_task(tmp_path / "calc", {"dos.txt": "a\r\nb\r\n"}, {"dos.txt": "a\r\nc\r\n"})
    assert build_task(load_task(folder), any_sandbox).solution.files["dos.txt"].read_bytes() == b"a\r\nc\r\n"
