"""What a release stored or offered must keep working. If one of these fails, change the code and not format_1/."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import harness
from harness.suite import load_task
from tests.compatibility.interface import RELEASED, public_names

FORMAT_1 = Path(__file__).with_name("format_1")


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


@pytest.mark.parametrize("name", ["run", "imported"])
def test_a_run_of_format_1_opens_whole(name):
    run = harness.load(folder := FORMAT_1 / name)
    assert_holds(run.info.model_dump(mode="json"), json.loads((folder / "run.json").read_text()))
    lines = [json.loads(line) for line in (folder / "episodes.jsonl").read_text().splitlines()]
    assert_holds([episode.model_dump(mode="json") for episode in run.episodes], lines)
    for episode in (one for one in run.episodes if one.transcript):
        stored = json.loads((folder / episode.transcript).read_text())
        assert_holds(run.transcript(episode).model_dump(mode="json"), stored)


def test_it_gives_the_figures_that_it_gave():
    stored = json.loads((FORMAT_1 / "run/summary.json").read_text())
    now = harness.rank(FORMAT_1 / "run").model_dump(mode="json")
    for part in ("configs", "comparisons", "user"):
        assert_holds(now[part], stored[part], part)


def test_a_stored_task_keeps_its_hash():
    assert load_task(FORMAT_1 / "tasks/add").info == harness.load(FORMAT_1 / "run").info.tasks["add"]


def test_a_program_written_against_the_first_release_still_works(tmp_path):
    subprocess.run([sys.executable, "program.py"], cwd=shutil.copytree(FORMAT_1, tmp_path / "copy"), check=True)
