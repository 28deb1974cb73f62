import gzip
import json
import tomllib

import pytest

import harness
from harness.taskgen.humaneval import read_drafts
from tests.support.files import PERFECT, shared, write_config, write_files

ROW = {
    "task_id": "Mine/7",
    "prompt": 'def twice(x):\n    return 2 * x\n\n\ndef half(x):\n    """Undo twice."""\n',
    "entry_point": "half",
    "canonical_solution": "    return x // 2\n",
    "test": "def check(candidate):\n    assert candidate(twice(4)) == 4\n",
}
LINE = json.dumps(ROW) + "\n"


@pytest.mark.slow
def test_the_real_humaneval_verifies(import_tasks):
    assert "Wrote 164 tasks to got, and skipped 0." in import_tasks(shared("humaneval.jsonl.gz")).stdout


@pytest.mark.parametrize(
    "data",
    [gzip.compress(LINE.encode()), f"\r\n{LINE.strip()}\r\n\r\n".encode("utf-8-sig"), LINE.encode("utf-16")],
    ids=["gzip", "bom", "utf16"],
)
def test_a_problem_becomes_the_same_task_however_it_was_saved(tmp_path, data):
    write_files(tmp_path, {"set": data})
    [draft] = read_drafts(tmp_path / "set")
    assert (draft.source, draft.name) == ("Mine/7", "mine-007")
    assert tomllib.loads(draft.files["task.toml"]) == {"kind": "feature", "hand_minutes": 5, "tags": ["humaneval"]}
    assert draft.files["workspace/solution.py"] == ROW["prompt"] + "    raise NotImplementedError\n"
    assert draft.files["solution/solution.py"] == ROW["prompt"] + "    return x // 2\n"
    assert "`half` in solution.py" in draft.files["instruction.md"]


def test_an_imported_task_can_be_solved_but_not_by_changing_its_helpers(import_tasks, cli, tmp_path):
    write_files(tmp_path, {"set": LINE})
    import_tasks("set")
    write_files(tmp_path / "got/mine-007", {"wrong/bent/solution.py": "twice = half = lambda x: x"})
    assert "wrong fixes rejected: 1" in cli("tasks", "verify", "got").stdout
    assert harness.run(write_config(tmp_path, {"m": PERFECT}, tasks=["got"]), "out").episodes[0].outcome == "solved"


def test_the_limit_and_a_second_import_overwrite_nothing(import_tasks, tmp_path):
    write_files(tmp_path, {"set": "".join(LINE.replace("/7", f"/{number}") for number in range(2))})
    import_tasks("set", "--limit", 1)
    write_files(tmp_path, {"got/mine-000/instruction.md": "Mine."})
    assert "Wrote 1 task" in import_tasks("set").stdout
    assert (tmp_path / "got/mine-000/instruction.md").read_text() == "Mine."


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"", "the file is empty"),
        (LINE + "{oops", "line 2 is not JSON"),
        ('{"prompt": "x"}', "no text for task_id"),
        (LINE * 2, "lines 1 and 2 have the same task_id"),
        (gzip.compress(LINE.encode())[:-9], "cannot be read"),
        (gzip.compress(b" " * 50_000_001, 1), "larger than the limit"),
    ],
    ids=["empty", "not json", "missing field", "same id", "cut gzip", "too large"],
)
def test_a_bad_file_is_refused_whole(import_tasks, tmp_path, data, message):
    write_files(tmp_path, {"set": data})
    assert message in import_tasks("set", exit_code=2).stderr
    assert not (tmp_path / "got").exists()
