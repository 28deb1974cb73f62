"""The built wheel, in a clean environment outside the checkout."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

from tests.support.files import ROOT, unavailable

RUN_FILES = {"run.json", "episodes.jsonl", "transcripts", "summary.json", "summary.md", "junit.xml", "report.html"}
NOBODY = 65534
# Every process in the new environment starts without what macOS lacks, and finds no sandbox.
AS_IF_NOT_LINUX = """
import os, select, signal
for module, name in [(os, "sched_getaffinity"), (os, "pidfd_open"), (signal, "pidfd_send_signal"), (select, "epoll")]:
    vars(module).pop(name, None)
"""


@pytest.fixture
def home():
    """Not under pytest's own folder, which other users cannot enter."""
    with tempfile.TemporaryDirectory() as folder:
        yield Path(folder)


def ordinary_user():
    """An interpreter, and the options for a subprocess. Root steps down, where the system's Python is new enough."""
    python, probe = "/usr/bin/python3", "import sys; sys.exit(sys.version_info < (3, 11))"
    if os.getuid() == 0 and os.path.exists(python) and subprocess.run([python, "-c", probe]).returncode == 0:
        return python, {"user": NOBODY, "group": NOBODY, "extra_groups": []}
    return sys.executable, {}


@pytest.mark.slow
def test_the_demo_runs_from_the_wheel_with_nothing_of_linux_and_labels_itself_simulated(home):
    if not (uv := shutil.which("uv")):
        unavailable("needs uv")
    (python, user), environment = ordinary_user(), home / "environment"
    subprocess.run([uv, "build", "--quiet", "--wheel", "--out-dir", home, ROOT], check=True)
    subprocess.run([uv, "venv", "--quiet", "--python", python, environment], check=True)
    install = [uv, "pip", "install", "--quiet", "--python", environment]
    subprocess.run([*install, *home.glob("*.whl")], check=True)
    [packages] = environment.glob("lib/*/site-packages")
    (packages / "not_linux.pth").write_text(f"import os; exec({AS_IF_NOT_LINUX!r}, {{}})\n")
    for name in ("landlock_exec", "forkserver"):
        (packages / f"harness/sandbox/scripts/{name}.py").unlink()
    if user:
        for folder, _, _ in os.walk(home):  # not the files, which are links into uv's cache
            os.chown(folder, NOBODY, NOBODY)

    command, variables = [environment / "bin/breakeven", "demo"], {"HOME": str(home), "PATH": str(home / "bin")}
    (home / "bin").mkdir()
    for program in ("chmod", "rm"):  # and no bwrap
        (home / "bin" / program).symlink_to(shutil.which(program))
    done = subprocess.run(command, cwd=home, env=variables, capture_output=True, text=True, **user)
    assert done.returncode == 0, done.stderr
    [folder] = (home / "reports").iterdir()
    assert {path.name for path in folder.iterdir()} >= RUN_FILES
    assert json.loads((folder / "run.json").read_text())["sandbox"] == "none"
    summary = json.loads((folder / "summary.json").read_text())
    assert {config["name"] for config in summary["configs"]} >= {"standard", "fast", "distilled"}
    assert (summary["format"], summary["complete"], summary["simulated"]) == (1, True, True)
    assert all(config["solved_rate"] > 0.5 for config in summary["configs"])
    assert summary["recommendation"]["text"] in " ".join(done.stdout.split()) and "By hand" in done.stdout
    for text in (done.stdout, *((folder / name).read_text() for name in ("summary.md", "junit.xml", "report.html"))):
        assert "fast (simulated)" in text
