import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from harness.cli import cli as command_line
from tests.support.episodes import random_episodes, series, store
from tests.support.files import write_files


def nested(depth):
    return "[" * depth + "]" * depth


def deep_config(path):
    info = json.loads(path.read_text())
    info["config"]["configs"]["a"]["extra_body"] = {"x": "DEEP"}
    path.write_text(json.dumps(info).replace('"DEEP"', nested(600)))


def no_config(path):
    path.write_text(json.dumps(json.loads(path.read_text()) | {"config": {}}))


def replaced_by(make):
    def damage(path):
        path.unlink(missing_ok=True)
        make(path)

    return damage


DAMAGE = {
    "nested": lambda path: path.write_text(nested(100_000) + "\n"),
    "nested with no line end": lambda path: path.write_text('{"a":' * 100_000),
    "binary": lambda path: path.write_bytes(b"\xff\xfe\x80\n"),
    "folder": replaced_by(Path.mkdir),
    "pipe": replaced_by(os.mkfifo),
    "dead link": replaced_by(lambda path: path.symlink_to("gone")),
}
CASES = [
    *(
        pytest.param(name, damage, id=f"{name}, {kind}")
        for name in ("run.json", "episodes.jsonl")
        for kind, damage in DAMAGE.items()
    ),
    pytest.param("run.json", deep_config, id="run.json, nested config"),
    pytest.param("run.json", no_config, id="run.json, no config"),
    pytest.param("spending.jsonl", DAMAGE["folder"], id="spending.jsonl, folder"),
    pytest.param("spending.jsonl", DAMAGE["nested"], id="spending.jsonl, nested"),
]


@pytest.mark.parametrize(("name", "damage"), CASES)
def test_a_damaged_run_is_refused_by_name_and_left_out_of_the_history(cli, name, damage):
    good = store("runs/good", series("a", "++"))
    bad = store("runs/bad", series("a", "+s"), started_at=86400)
    damage(bad / name)
    for command in (["report", bad], ["report", good, bad], ["gate", bad], ["gate", good, "--baseline", bad]):
        flags = ["--min-solved-rate", 0.1] if command[0] == "gate" else []
        assert str(bad / name) in cli(*command, *flags, exit_code=2).stderr
    assert f"Left out: {bad / name}" in cli("history", "runs").stdout
    assert len(json.loads(Path("runs/history.json").read_text())["nights"]) == 1


@pytest.mark.parametrize("name", ["run.json", "episodes.jsonl"])
def test_a_run_without_read_permission_is_refused_by_name(cli, monkeypatch, name):
    run, real_open = store("run", series("a", "++")), Path.open

    def denying(path, *args, **options):  # file modes do not bind root, as which tests may run
        if path.name == name:
            raise PermissionError(13, "Permission denied")
        return real_open(path, *args, **options)

    monkeypatch.setattr(Path, "open", denying)
    assert f"{run / name}: cannot be read (Permission denied)" in cli("report", run, exit_code=2).stderr


@pytest.mark.parametrize("kind", ["nested", "folder", "dead link"])
def test_a_damaged_list_of_expected_tests_is_refused_by_name(cli, calc, kind):
    DAMAGE[kind](calc / "expected.json")
    assert "expected.json" in cli("tasks", "list", calc, exit_code=2).stderr


@pytest.mark.parametrize("depth", [1000, 100_000])
@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("rows.jsonl", '{"config": "a", "task": "t", "wait_seconds": DEEP, "outcome": "solved"}\n'),
        ("rows.json", '[{"config": "a", "task": "t", "wait_seconds": 1, "outcome": DEEP}]'),
        ("result.json", '{"trial_name": "t", "task_name": DEEP}'),
    ],
)
def test_a_deeply_nested_import_row_is_refused_by_name(cli, tmp_path, name, text, depth):
    write_files(tmp_path, {name: text.replace("DEEP", nested(depth))})
    message = cli("import", name, "--out", "out", exit_code=2).stderr
    assert re.search(f"{name}: (line 1|the file is not JSON|cannot be read)", message)


def places(value):
    for key, child in value.items() if isinstance(value, dict) else enumerate(value):
        yield value, key
        if isinstance(child, dict | list):
            yield from places(child)


@settings(max_examples=15, phases=[Phase.generate])
@given(
    name=st.sampled_from(["run.json", "episodes.jsonl"]),
    place=st.integers(0, 10_000),
    value=st.sampled_from([None, "", "other", -1, 0, 10**400, [], {}, True, "\ud800"]),
)
def test_any_wrong_value_in_a_run_is_ranked_or_refused(tmp_path_factory, name, place, value):
    run = store(tmp_path_factory.mktemp("run"), random_episodes(0, configs=2, tasks=3, trials=1))
    text = (run / name).read_text()
    first, rest = (text, "") if name == "run.json" else text.split("\n", 1)
    record = json.loads(first)
    found = list(places(record))
    parent, key = found[place % len(found)]
    parent[key] = value
    (run / name).write_text(f"{json.dumps(record)}\n{rest}")
    result = CliRunner().invoke(command_line, ["report", str(run)], catch_exceptions=False)
    assert result.exit_code != 1
    assert "unexpected" not in result.stderr, (key, value)


def test_a_bug_in_the_gate_is_never_read_as_clearly_worse(cli, monkeypatch):
    monkeypatch.setattr("harness.api.gate.check_gate", lambda *args, **options: 1 / 0)
    result = cli("gate", store("run", series("a", "++")), "--min-solved-rate", 0.1, exit_code=3)
    assert "unexpected ZeroDivisionError" in result.stderr


@pytest.mark.slow
def test_a_gate_that_passes_still_does_when_nobody_reads_its_output():
    run = store("run", series("a", "+" * 20))
    reader, writer = os.pipe()
    os.close(reader)
    command = [sys.executable, "-m", "harness", "gate", run, "--min-solved-rate", "0.1"]
    done = subprocess.run(command, stdout=writer, stderr=subprocess.PIPE, check=False)
    os.close(writer)
    assert (done.returncode, done.stderr) == (0, b"")
