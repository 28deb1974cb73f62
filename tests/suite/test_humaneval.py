import pytest

from tests.support.files import shared


@pytest.mark.slow
def test_all_of_humaneval_becomes_tasks_that_verify(cli, any_sandbox):
    result = cli("tasks", "import", shared("humaneval.jsonl.gz"), "--out", "got", "--sandbox", any_sandbox.name)
    assert "Wrote 164 tasks to got, and skipped 0." in result.stdout
