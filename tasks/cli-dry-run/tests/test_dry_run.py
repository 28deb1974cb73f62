import os

import pytest
from sweep.cli import main

NOW = 1_700_000_000
AGES = {"a/b/c/one.o": 30, "a/two.o": 30, "kept/pin.lock": 30, "mixed/new.o": 1, "mixed/old.o": 8}
FILES = ["a/b/c/one.o", "a/two.o", "mixed/old.o"]
DIRECTORIES = ["a/b/c/", "a/b/", "a/", "empty/"]


@pytest.fixture
def root(tmp_path):
    root = tmp_path / "builds"
    for name, age in AGES.items():
        path = root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(b"x" * 100)
        os.utime(path, (NOW, NOW - age * 86400))
    (root / "empty").mkdir()
    (root / "links").mkdir()
    (root / "links" / "latest").symlink_to("../mixed/old.o")
    return root


@pytest.fixture
def sweep(root, capsys):
    def run(*options, days=7):
        assert main([str(root), "--older-than", str(days), "--keep", "*.lock", *options], now=NOW) == 0
        return capsys.readouterr().out.splitlines()

    return run


def snapshot(top):
    return {path: (path.lstat().st_mtime_ns, path.lstat().st_size) for path in top.rglob("*")}


@pytest.mark.parametrize("flag", ["--dry-run", "-n"])
def test_lists_files(sweep, flag):
    summary = "dry run: 3 files, 0 directories, 300 bytes would be freed"
    assert sweep(flag) == [*(f"would remove {name}" for name in FILES), summary]


def test_predicts_pruned_directories(sweep):
    summary = "dry run: 3 files, 4 directories, 300 bytes would be freed"
    assert sweep("-n", "--prune") == [*(f"would remove {name}" for name in FILES + DIRECTORIES), summary]


def test_changes_nothing(sweep, tmp_path):
    before = snapshot(tmp_path)
    sweep("-n", "--prune", "--log", str(tmp_path / "logs" / "sweep.log"))
    assert snapshot(tmp_path) == before


def test_existing_log_is_untouched(sweep, tmp_path):
    log = tmp_path / "sweep.log"
    log.write_text("1 earlier.o\n")
    sweep("-n", "--log", str(log))
    assert log.read_text() == "1 earlier.o\n"


def test_quiet(sweep):
    assert sweep("-n", "-q", "--prune") == ["dry run: 3 files, 4 directories, 300 bytes would be freed"]


def test_nothing_to_do(sweep):
    assert sweep("-n", days=90) == ["dry run: 0 files, 0 directories, 0 bytes would be freed"]


def test_root_is_never_listed(tmp_path, capsys):
    (tmp_path / "only").mkdir()
    assert main([str(tmp_path), "--older-than", "1", "--prune", "-n"], now=NOW) == 0
    assert capsys.readouterr().out.splitlines()[:-1] == ["would remove only/"]


def test_missing_root(tmp_path, capsys):
    assert main([str(tmp_path / "absent"), "--older-than", "1", "-n"], now=NOW) == 2
    assert "not a directory" in capsys.readouterr().err


def test_real_run_is_unchanged(sweep, root, tmp_path):
    log = tmp_path / "logs" / "sweep.log"
    lines = sweep("--prune", "--log", str(log))
    assert lines == [*(f"removed {name}" for name in FILES + DIRECTORIES), "3 files, 4 directories, 300 bytes freed"]
    assert log.read_text().splitlines() == [f"{NOW} {name}" for name in FILES + DIRECTORIES]
    assert sorted(os.listdir(root)) == ["kept", "links", "mixed"]
    assert os.listdir(root / "mixed") == ["new.o"]
