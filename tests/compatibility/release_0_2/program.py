"""A program written against release 0.2.0. It is run in a copy of this folder, and must never need an edit."""

import json
import subprocess
import sys
from pathlib import Path

import harness


def breakeven(*arguments):
    return subprocess.check_output([Path(sys.executable).with_name("breakeven"), *arguments], text=True)


stored = harness.load("run")
followed_up = next(one for one in stored.episodes if one.agent and len(one.attempts) > 1)
assert stored.transcript(followed_up).attempts[1].message

frame, summary = stored.to_frame(follow_up_minutes=5), harness.rank(stored, follow_up_minutes=5)
ours = frame[frame.config == "ours"]
assert abs((ours.weight * ours.user_minutes).sum() - summary.config("ours").user_minutes) < 1e-9
assert ours.follow_ups.any()

settled = json.loads(harness.rank("settled").model_dump_json())
assert settled["stopped"] == "settled" and settled["recommendation"]["config"] == "good"
assert settled["recommendation"]["settled"] and settled["recommendation"]["regret_minutes"] >= 0

assert "calc.py" in breakeven("show", "run", "ours", "add", "--trial", str(followed_up.trial), "--full")
