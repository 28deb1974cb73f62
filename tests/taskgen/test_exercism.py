import json

from harness.suite import load_suite
from tests.support.files import write_files


def test_only_complete_python_exercises_that_verify_become_tasks(import_tasks, tmp_path):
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

    output = import_tasks("polyglot").stdout

    assert "tidy-up: does not verify (the untouched workspace passes" in output
    assert "unsolved: is not complete (it has no .meta/example.py)" in output
    [task] = load_suite(["got"], tmp_path)
    assert list(task.workspace) == ["greet.py"]
    assert task.instruction.startswith("Greet.\n\nSay hi.\n\nWrite your solution in greet.py.")
    assert task.solution.files["greet.py"].read_text() == exercise[".meta/example.py"]
    assert (task.settings.hand_minutes, task.settings.tags) == (30, ["exercism"])
