"""What a release stored or offered must keep working. If one of these fails, change the code and not the data."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import harness
from harness.config import load_config
from harness.suite import load_task
from tests.compatibility.interface import RELEASED, public_names

FORMAT_1 = Path(__file__).with_name("format_1")
"""What release 0.1.0 stored."""
RELEASE_0_2 = Path(__file__).with_name("release_0_2")
"""Format 1 too, with an outside agent, follow-ups, a run that stopped early and a task on a commit."""
MEASURED = [FORMAT_1 / "run", RELEASE_0_2 / "run", RELEASE_0_2 / "settled"]


def assert_holds(now, stored, where=""):
    """Fields may be added, but none may be lost or changed."""
    if isinstance(stored, dict):
        for key, value in stored.items():
            assert_holds(now[key], value, f"{where}/{key}")
    elif isinstance(stored, list):
        for one, other in zip(now, stored, strict=True):
            assert_holds(one, other, where)
    else:
        assert now == (pytest.approx(stored) if isinstance(stored, float) else stored), where


def test_no_public_name_is_gone_and_each_new_one_is_recorded():
    released, now = set(RELEASED.read_text().splitlines()), public_names()
    assert not released - now
    assert not now - released, "run: uv run python -m tests.compatibility.interface"


def in_its_release(folder):
    return f"{folder.parent.name}/{folder.name}"


@pytest.mark.parametrize("folder", [*MEASURED, FORMAT_1 / "imported"], ids=in_its_release)
def test_a_stored_run_opens_whole(folder):
    run = harness.load(folder)
    assert_holds(run.info.model_dump(mode="json"), json.loads((folder / "run.json").read_text()))
    lines = [json.loads(line) for line in (folder / "episodes.jsonl").read_text().splitlines()]
    assert_holds([episode.model_dump(mode="json") for episode in run.episodes], lines)
    for episode in (one for one in run.episodes if one.transcript):
        stored = json.loads((folder / episode.transcript).read_text())
        assert_holds(run.transcript(episode).model_dump(mode="json"), stored)


@pytest.mark.parametrize("folder", MEASURED, ids=in_its_release)
def test_it_gives_the_figures_that_it_gave(folder):
    stored = json.loads((folder / "summary.json").read_text())
    now = harness.rank(folder).model_dump(mode="json")
    for part in ("configs", "comparisons", "user"):
        assert_holds(now[part], stored[part], part)


def test_a_stored_task_keeps_its_hash():
    assert load_task(FORMAT_1 / "tasks/add").info == harness.load(FORMAT_1 / "run").info.tasks["add"]
    assert load_task(RELEASE_0_2 / "tasks/on-a-commit").info.hash == "65e5237c1ab8c71d"


def test_a_run_begun_by_the_first_release_resumes_gates_and_appears_in_history(cli, tmp_path, quick_mock):
    shutil.copytree(FORMAT_1, tmp_path, dirs_exist_ok=True)
    shutil.copytree("run", "nights/old")
    lines = Path("run/episodes.jsonl").read_text().splitlines(keepends=True)
    Path("run/episodes.jsonl").write_text("".join(lines[:3]))
    assert "by each of breakeven 0.1.0 and" in cli("run", "--out", "run").stdout
    assert len(harness.load("run").episodes) == 6 and Path("run/episodes.jsonl").read_text().startswith(lines[0])

    cli("gate", "nights/old", "--min-solved-rate", 0)
    assert "by each of" not in cli("run", "--out", "nights/new").stdout
    cli("gate", "nights/new", "--baseline", "nights/old", "--against-baseline", "availability")
    cli("history", "nights", "--out", "history")
    assert len(json.loads(Path("history/history.json").read_text())["nights"]) == 2
    assert "by each of" in cli("report", "nights/old", "nights/new", "--out", "both").stdout


def test_a_stored_config_means_what_it_meant():
    stored = harness.load(RELEASE_0_2 / "run").config
    assert load_config(RELEASE_0_2 / "breakeven.toml").configs == stored.configs


@pytest.mark.parametrize("release", [FORMAT_1, RELEASE_0_2], ids=lambda folder: folder.name)
def test_a_program_written_against_a_release_still_works(tmp_path, release):
    shutil.copytree(release.parent, tmp_path / "copy")
    subprocess.run([sys.executable, "program.py"], cwd=tmp_path / "copy" / release.name, check=True)
