import pytest

from harness.sandbox import Layers
from harness.tools import Mistake
from harness.tools.files import Files
from harness.tools.patch import apply_patch
from tests.support.files import write_files

BEFORE = {"a.py": "def f():\n    return 1\n\ndef g():\n    return 1\n", "dos": "one\r\ntwo"}


def patched(folder, body):
    write_files(folder, BEFORE)
    apply_patch(Files(Layers(folder), "/workspace", 1000), f"*** Begin Patch\n{body}\n*** End Patch\n")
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
        ("*** Update File: a.py", "edit_miss"),
        ("*** Delete File: missing", "bad_path"),
        ("*** Add File: b\n+x\n*** Add File: b/c\n+x", "bad_path"),
        ("*** Add File: b/c\n+x\n*** Add File: b\n+x", "bad_path"),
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


@pytest.mark.parametrize(
    ("before", "body", "after"),
    [
        ("a\nb\n", "*** Update File: f\n@@\n a\n-b\n+c\n ", {"f": "a\nc\n"}),
        ("a\nb\n", "*** Update File: f\n-b\n+c\n\n*** End of File\n\n", {"f": "a\nc\n"}),
        ("a\nb\n", "*** Update File: f\n b\n \n+c", {"f": "a\nb\n\nc\n"}),
        ("a\nb\n", "*** Update File: f\n-b\n-\n+c\n+", {"f": "a\nc\n"}),
        ("a\n", "  *** Update File: f\t\n@@\n-a\n+b", {"f": "b\n"}),
        ("a\n", "*** Add File: g\n+x\n *** Delete File: f", {"g": "x\n"}),
        ("a\n", "*** Update File: f\n-a\n+b\n *** Add File: g\n+x", {"f": "b\n", "g": "x\n"}),
        ("*** Delete File: x\na\n", "*** Update File: f\n *** Delete File: x\n-a", {"f": "*** Delete File: x\n"}),
        ("a\n*** End of File\nb\n", "*** Update File: f\n-a\n *** End of File", {"f": "*** End of File\nb\n"}),
        ("a \u2013 \u201cb\u201d\u00a0c\n", '*** Update File: f\n-a - "b" c\n+d', {"f": "d\n"}),
        ("a\nb\n", "*** Update File: f\n@@\n+z\n@@\n-a\n+c", {"f": "c\nb\nz\n"}),
        ("a\na\n", "*** Update File: f\n@@ a\n+b\n a", {"f": "a\nb\na\n"}),
        ("a\n", "*** Update File: f\n \n\t\n@@\n-a\n+b", {"f": "b\n"}),
        ("a\n", "*** Update File: f\n@@\n a\n*** Add File: g", {"f": "a\n", "g": ""}),
        ("a\n", "*** Environment ID: local\n*** Delete File: f\n*** Add File: f/g\n+x", {"f/g": "x\n"}),
    ],
)
@pytest.mark.parametrize(
    "envelope", ["*** Begin Patch\n{}\n*** End Patch", "<<'EOF'\n *** Begin Patch \n{}\n *** End Patch\nEOF\n"]
)
def test_a_patch_gets_the_slack_that_codex_gives(tmp_path, before, body, after, envelope):
    write_files(tmp_path, {"f": before})
    apply_patch(Files(Layers(tmp_path), "/workspace", 1000), envelope.format(body))
    assert contents(tmp_path) == after


def test_deleting_a_link_keeps_its_target(tmp_path):
    (tmp_path / "link").symlink_to("a.py")
    assert patched(tmp_path, "*** Delete File: link") == BEFORE
