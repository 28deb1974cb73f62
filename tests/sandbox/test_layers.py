"""The harness and the kernel must read an overlay alike."""

import random
from contextlib import closing

import pytest

from harness.sandbox import Layers, Workspace, open_sandbox
from harness.tools.files import Files
from tests.support.files import write_files

LOWER = {"a": "1", "d/a": "2", "d/e/a": "3", "d/e/b": "4", "e/a": "5"}
NAMES = ["a", "b", "d", "d/a", "d/e", "d/e/a", "e", "e/d/a"]


@pytest.fixture
def overlay(tmp_path):
    sandbox = open_sandbox("auto", optional=True)
    if not sandbox.has_overlays:
        pytest.skip("this machine's sandbox has no overlays")
    write_files(tmp_path / "lower", LOWER)
    with closing(Workspace(lower=tmp_path / "lower")) as workspace:
        yield workspace, lambda command: sandbox.run(["/bin/sh", "-c", command], workspace, 60).output


@pytest.mark.parametrize("seed", range(6))
def test_changes_from_inside_and_outside_give_what_a_plain_folder_would_hold(overlay, tmp_path, seed):
    (workspace, shell), rng = overlay, random.Random(seed)
    write_files(tmp_path / "plain", LOWER)
    plain, source = Layers(tmp_path / "plain"), tmp_path / "source"
    for step in range(8):
        name, action = rng.choice(NAMES), rng.choice(["put", "remove", "rm"])
        source.write_text(f"step{step}")
        if action == "put":
            workspace.files.put(name, source)
            plain.put(name, source)
        else:
            shell(f"rm -rf {name}") if action == "rm" else workspace.files.remove(name)
            plain.remove(name)
    expected = sorted(f"{name}:{plain.find(name).read_text()}" for name in plain.files("", set()))
    assert (
        sorted(f"{name}:{workspace.files.find(name).read_text()}" for name in workspace.files.files("", set()))
        == expected
    )
    assert sorted(shell("grep -r ''").split()) == expected
    assert {name: (tmp_path / "lower" / name).read_text() for name in LOWER} == LOWER


def test_the_file_tools_see_both_layers(overlay):
    workspace, shell = overlay
    files = Files(workspace.files, "/workspace", 1000)
    shell("rm -r d/e; echo 6 > d/new")
    files.edit_file("a", "1", "7")
    assert files.search(r"\d").text == "a:1:7\nd/a:1:2\nd/new:1:6\ne/a:1:5"
    assert files.list_files("d").text == "d/a\nd/new"


def test_a_listing_that_is_too_long_keeps_the_shallow_files(tmp_path):
    write_files(tmp_path, {"setup.py": "", **{f"a/{number}.py": "" for number in range(500)}})
    listing = Files(Layers(tmp_path), "/workspace", 300).list_files().text
    assert len(listing) <= 300 and "setup.py\n[Deeper files do not fit" in listing
