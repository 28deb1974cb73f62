import subprocess
import sys
import tempfile
from contextlib import closing

from harness.temporary import TemporaryFolder
from tests.support.wire import FINISH, turn

KILLED = """
import os
from harness.temporary import TemporaryFolder
(TemporaryFolder().path / "locked").mkdir(0)
os.kill(os.getpid(), 9)
"""


def test_a_run_clears_what_a_killed_one_left_and_nothing_that_is_in_use(play, tmp_path, monkeypatch):
    (temporary := tmp_path / "tmp").mkdir()
    (temporary / "someone-elses").mkdir()
    monkeypatch.setenv("TMPDIR", str(temporary))
    monkeypatch.setattr(tempfile, "tempdir", None)
    subprocess.run([sys.executable, "-c", KILLED])
    assert len(list(temporary.iterdir())) == 2
    with closing(TemporaryFolder()) as in_use:
        play(turn(FINISH))
        assert set(temporary.iterdir()) == {temporary / "someone-elses", in_use.path}
