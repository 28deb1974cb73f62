from harness.suite import Fix, load_task
from harness.verify import apply_fix, changed_files
from harness.verify.diff import changes
from tests.support.files import write_files, write_task


def changes_in(tmp_path, workspace, before, after):
    task = load_task(write_task(tmp_path / "task", {f"workspace/{name}": text for name, text in before.items()}))
    apply_fix(Fix(dict(task.workspace)), workspace)
    write_files(workspace.root, after)
    (workspace.root / "calc.py").unlink()
    return changes(task, changed_files(task, workspace))


def test_added_changed_and_deleted_files_are_shown(tmp_path, workspace):
    after = {"same": "a\n", "edited": "a\nc\n", "new é": "n\n", "empty": "", "image": b"\0"}
    found = changes_in(tmp_path, workspace, {"same": "a\n", "edited": "a\nb\n"}, after)
    assert found.names == ["calc.py", "edited", "empty", "image", "new é"]
    assert found.diff.startswith("--- a/calc.py\n+++ /dev/null\n")
    assert found.diff.endswith(
        "--- a/edited\n+++ b/edited\n@@ -1,2 +1,2 @@\n a\n-b\n+c\n--- /dev/null\n+++ b/empty\n"
        "Binary file image differs\n--- /dev/null\n+++ b/new é\n@@ -0,0 +1 @@\n+n\n"
    )


def test_a_long_file_with_every_other_line_changed_gets_a_diff(tmp_path, workspace):
    """A quadratic diff takes minutes on this."""
    lines = [f"value_{number} = {number}\n" for number in range(16_000)]
    edited = [line.upper() if number % 2 else line for number, line in enumerate(lines)]
    found = changes_in(tmp_path, workspace, {"long": "".join(lines)}, {"long": "".join(edited)})
    assert "-value_15999 = 15999\n+VALUE_15999 = 15999\n" in found.diff
