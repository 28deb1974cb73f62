"""A sandbox that the user supplies. bubblewrap stands in for a container runtime."""

import json
import shlex
import shutil
import sys
from pathlib import Path

import pytest

from tests.support.files import unavailable, write_config
from tests.support.wire import FINISH, FIX, turn


@pytest.fixture
def container():
    if not shutil.which("bwrap"):
        unavailable("needs bubblewrap")
    shown = ["/usr", "/bin", "/lib", "/lib64", sys.prefix, sys.base_prefix]
    mounts = shlex.join(word for folder in shown for word in ("--ro-bind-try", folder, folder))
    return f"bwrap --unshare-all --die-with-parent --dev /dev --tmpfs /tmp {mounts} --bind {{workspace}} {{workspace}}"


def test_commands_and_hidden_tests_run_inside_it_and_no_key_does(play, container, calc, monkeypatch):
    monkeypatch.setenv("MY_KEY", "the-key-itself")
    look = ("run_command", {"command": f"cat calc.py {calc}/solution/calc.py; env"})
    run = play(turn(look), turn(FIX, FINISH), limits={"sandbox": container}, api_key_env="MY_KEY")
    seen = run.transcript.messages[2].calls[0].result
    assert seen.startswith("Exit code 0.\ndef add") and "No such file" in seen and "MY_KEY" not in seen
    assert run.episode.outcome == "solved"
    assert json.loads(Path("out/run.json").read_text())["sandbox"] == "command"


def test_the_tasks_commands_take_it_too(cli, container, calc):
    assert "1 of 1 task verified (sandbox: command)" in cli("tasks", "verify", calc, "--sandbox", container).stdout


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda good: "no-such-runtime {workspace}", "no-such-runtime: No such file"),
        (lambda good: good.replace("--bind {workspace}", "--tmpfs"), "did not reach the workspace"),
        (lambda good: f"{good} --setenv PYTHONHOME /nowhere", "a python3 that has pytest"),
        (lambda good: "docker run image", "no command with {workspace} in it"),
        (lambda good: "docker run '{workspace}", "No closing quotation"),
    ],
)
def test_one_that_does_not_work_is_refused_before_anything_is_spent(cli, container, calc, tmp_path, change, message):
    config = write_config(tmp_path, {"m": {"mock": "fast"}}, sandbox=change(container))
    assert message in cli("run", config, "--out", "out", exit_code=2).stderr


def test_one_that_breaks_during_a_run_fails_no_model(play, tmp_path):
    script = tmp_path / "runtime"
    script.write_text('#!/bin/sh\nshift\nexec "$@"\n')
    script.chmod(0o755)

    def break_it(body):
        script.write_text("#!/bin/sh\necho the daemon is down\nexit 125\n")
        return turn(FIX, FINISH)

    episode = play(break_it, limits={"sandbox": f"{script} {{workspace}}"}, exit_code=3).episode
    assert episode.outcome == "error" and "the daemon is down" in episode.error
