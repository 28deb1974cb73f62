import os

from sweep.cli import DAY, main

NOW = 1_700_000_000


def test_removes_only_old_files(tmp_path, capsys):
    for name, age in [("old.o", 9), ("new.o", 1)]:
        (tmp_path / name).write_text("data")
        os.utime(tmp_path / name, (NOW, NOW - age * DAY))
    assert main([str(tmp_path), "--older-than", "7"], now=NOW) == 0
    assert capsys.readouterr().out == "removed old.o\n1 files, 0 directories, 4 bytes freed\n"
    assert os.listdir(tmp_path) == ["new.o"]
