"""A program written against the first release. It is run in a copy of this folder, and must never need an edit."""

import json
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import harness


def breakeven(*arguments):
    return subprocess.run([Path(sys.executable).with_name("breakeven"), *arguments]).returncode


stored = harness.load("run")
assert isinstance(stored, harness.Run) and stored.folder == Path("run") and len(stored.episodes) == 6
first = stored.episodes[0]
assert isinstance(first, harness.Episode) and first.turns[0].calls[0].name and stored.transcript(first).messages

summary = harness.rank(stored, fix_share=0.5)
assert isinstance(summary, harness.Summary) and summary.user.fix_share == 0.5 and summary.verdict
assert summary.config("careful").solved_rate == 1 and summary.comparisons[0].against == "careful"

fresh = harness.run("breakeven.toml", out="nights/tonight")
assert {(one.config, one.task, one.trial) for one in fresh.episodes} == {
    (one.config, one.task, one.trial) for one in stored.episodes
}
assert harness.rank(["run", "imported"]).configs[0].name

try:
    harness.load("nowhere")
except harness.UsageError as error:
    assert isinstance(error, harness.BreakevenError)
else:
    raise AssertionError("a folder that is no run was opened")

assert breakeven("report", "run", "--out", "again", "--set", "attention=0", "--no-transcripts") == 0
again = json.loads(Path("again/summary.json").read_text())
assert again["configs"][0]["minutes"]["waiting"] == 0

assert breakeven("gate", "run", "--min-solved-rate", "1", "--out", "gated") == 3
assert ElementTree.parse("gated/junit.xml").find(".//error") is not None
assert json.loads(Path("gated/gate.json").read_text())["status"] == "inconclusive"

assert breakeven("run", "absent.toml") == 2
