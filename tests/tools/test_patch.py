import pytest

from harness.tools import Mistake
from harness.tools.files import Files
from harness.tools.patch import apply_patch
from tests.support.files import write_files

BEFORE = {"a.py": "def f():\n    return 1\n\ndef g():\n    return 1\n", "dos": "one\r\ntwo"}


def patched(folder, body):
    write_files(folder, BEFORE)
    apply_patch(Files(folder.resolve(), "/workspace", 1000), f"*** Begin Patch\n{body}\n*** End Patch\n")
    return contents(folder)


def contents(folder):
    return {str(path.relative_to(folder)): path.read_bytes().decode() for path in folder.rglob("*") if path.is_file()}


@pytest.mark.parametrize(
    ("body", "changes"),
    [
        ("*** Update File: a.py\n@@ def g():\n-    return 1\n+    return 2", {"a.py": BEFORE["a.py"][:-2] + "2\n"}),
        (
            "*** Update File: a.py\n@@\n-    return 1\n+    return 2\n*** End of File",
            {"a.py": BEFORE["a.py"][:-2] + "2\n"},
        ),
        (
            "*** Update File: a.py\n@@ def f():\n def f():  \n-    return 1\n\n@@\n-def g():",
            {"a.py": "def f():\n\n    return 1\n"},
        ),
        ("*** Update File: dos\n one\n+1.5\n two", {"dos": "one\r\n1.5\r\ntwo"}),
        ("*** Update File: dos\n*** Move to: x/y\n@@\n+three", {"dos": None, "x/y": "one\r\ntwo\r\nthree"}),
        ("*** Add File: b\n+x\n+\n*** Delete File: a.py", {"a.py": None, "b": "x\n\n"}),
    ],
)
def test_a_patch_applies(tmp_path, body, changes):
    assert patched(tmp_path, body) == {name: text for name, text in (BEFORE | changes).items() if text is not None}


@pytest.mark.parametrize(
    ("part", "fault"),
    [
        ("*** Update File: a.py\n-absent", "edit_miss"),
        ("*** Update File: a.py\nno sign", "edit_miss"),
        ("*** Update File: a.py\n def f():", "edit_miss"),
        ("*** Update File: missing\n+x", "bad_path"),
        ("*** Update File: dos\n+x", "bad_path"),
        ("*** Add File: ../out\n+x", "bad_path"),
        ("*** Add File: a.py/x\n+x", "bad_path"),
    ],
)
def test_a_patch_with_a_bad_part_changes_nothing(tmp_path, part, fault):
    with pytest.raises(Mistake) as mistake:
        patched(tmp_path, f"*** Delete File: dos\n{part}")
    assert (mistake.value.result.fault, contents(tmp_path)) == (fault, BEFORE)
