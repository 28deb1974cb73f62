import gzip
import json

import pytest

import harness
from harness.suite import load_suite
from tests.support.files import PERFECT, shared, write_config, write_files

ROW = {
    "task_id": "Mine/7",
    "prompt": 'def twice(x):\n    return 2 * x\n\n\ndef half(x):\n    """Undo twice."""\n',
    "entry_point": "half",
    "canonical_solution": "    return x // 2\n",
    "test": "def check(candidate):\n    assert candidate(twice(4)) == 4\n",
}
LINE = json.dumps(ROW) + "\n"


@pytest.fixture
def bring(cli, any_sandbox):
    return lambda source, *options, **expect: cli(
        "tasks", "import", source, "--out", "got", "--sandbox", any_sandbox.name, *options, **expect
    )


def test_the_real_humaneval_verifies(bring):
    assert "Wrote 15 tasks to got, and skipped 0." in bring(shared("humaneval.jsonl.gz"), "--limit", 15).stdout


@pytest.mark.parametrize(
    "data",
    [gzip.compress(LINE.encode()), f"\r\n{LINE.strip()}\r\n\r\n".encode("utf-8-sig"), LINE.encode("utf-16")],
    ids=["gzip", "bom", "utf16"],
)
def test_an_imported_task_can_be_worked_and_its_helpers_cannot_be_bent(bring, cli, tmp_path, data):
    (tmp_path / "set").write_bytes(data)
    bring("set")
    write_files(tmp_path / "got/mine-007", {"wrong/bent/solution.py": "twice = half = lambda x: x"})
    cli("tasks", "verify", "got")
    assert harness.run(write_config(tmp_path, {"m": PERFECT}, tasks=["got"]), "out").episodes[0].outcome == "solved"


def test_the_limit_and_a_second_import_overwrite_nothing(bring, tmp_path):
    write_files(tmp_path, {"set": "".join(LINE.replace("/7", f"/{number}") for number in range(4))})
    bring("set", "--limit", 1)
    write_files(tmp_path, {"got/mine-000/instruction.md": "Mine."})
    assert "Wrote 3 tasks" in bring("set").stdout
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
    ids=range(6),
)
def test_a_bad_file_is_refused_whole(bring, tmp_path, data, message):
    write_files(tmp_path, {"set": data})
    assert message in bring("set", exit_code=2).stderr
    assert not (tmp_path / "got").exists()


def test_exercises_in_the_polyglot_layout(bring, tmp_path):
    exercise = {
        ".docs/instructions.md": "Greet.",
        ".docs/instructions.append.md": "Say hi.",
        ".meta/config.json": json.dumps(
            {"files": {"solution": ["greet.py"], "test": ["greet_test.py"], "example": [".meta/example.py"]}}
        ),
        ".meta/example.py": "def greet(): return 'hi'",
        "greet.py": "def greet(): pass",
        "greet_test.py": "import unittest, greet\nclass T(unittest.TestCase):\n"
        "    def test_it(self): self.assertEqual(greet.greet(), 'hi')",
    }
    practice = tmp_path / "polyglot/python/exercises/practice"
    write_files(practice / "greet", exercise)
    write_files(practice / "tidy-up", {**exercise, "greet.py": exercise[".meta/example.py"]})
    write_files(practice / "unsolved", {name: text for name, text in exercise.items() if "example" not in name})
    write_files(tmp_path / "polyglot/go/exercises/practice/greet", {".meta/config.json": "{}", "greet.go": ""})

    output = bring("polyglot").stdout

    assert "tidy-up: does not verify (the untouched workspace passes" in output
    assert "unsolved: is not complete (it has no .meta/example.py)" in output
    [task] = load_suite(["got"], tmp_path)
    assert list(task.workspace) == ["greet.py"]
    assert task.instruction.startswith("Greet.\n\nSay hi.\n\nWrite your solution in greet.py.")
