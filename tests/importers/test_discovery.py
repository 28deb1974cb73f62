import shutil
from collections import Counter
from pathlib import Path

from tests.support.files import write_files

FIXTURES = Path(__file__).parent / "fixtures"


def test_a_folder_is_searched_for_the_logs_of_every_harness(read, tmp_path):
    shutil.copytree(FIXTURES, tmp_path / "logs")
    write_files(tmp_path, {"logs/left-by-an-agent/results.json": "[1, 2]", "logs/package.json": "{"})
    assert Counter(one.config for one in read({})) == {"toy-agent/toy-model": 4, "toy/model": 4}


def test_a_json_table_is_not_taken_for_a_log_by_a_word_in_it(read):
    row = {"config": "a", "task": "eval", "passed": True, "wait_seconds": 1}
    assert [one.key for one in read({"table.json": [row]}, "table.json")] == [("a", "eval", 1)]


def test_a_damaged_log_is_named_and_nothing_is_written(cli, tmp_path):
    shutil.copytree(FIXTURES / "harbor", tmp_path / "logs")
    write_files(tmp_path, {"logs/cut.eval": "PK"})
    assert "cut.eval: cannot be read" in cli("import", "logs", "--out", "out", exit_code=2).stderr
    assert not (tmp_path / "out").exists()
