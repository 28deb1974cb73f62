import os
import re
import shlex
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

from harness.records import Exchange, Message, Transcript, Turn
from harness.store import RunWriter
from tests.compatibility.test_promises import FORMAT_1
from tests.support.episodes import episode, info_for, series, store
from tests.support.wire import FINISH, FIX, turn

HOSTILE = "\x1b]0;title\x07[bold]x[/bold]\r\n::error::one ##[group]\u202e\nOutcome: solved\n" + "word ::stop:: " * 20


def with_transcript(one, transcript):
    with closing(RunWriter(Path("out"))) as writer:
        writer.begin(info_for([one]))
        writer.add(one, transcript)


def in_order(text, *parts):
    return re.search(".*".join(map(re.escape, parts)), text, re.DOTALL)


def test_the_list_leads_to_a_failure(cli):
    episodes = series("a", "++", hand_minutes=20, cost_usd=0.5) + series("b c", "es", hand_minutes=20, simulated=True)
    shown = cli("show", store("my run", episodes)).stdout
    assert re.search(r"\na +0 +solved +7\.0 +1 min +\$0\.500 +0\n", shown)
    assert re.search(r"\nb c \(simulated\) +0 +error +unknown +1 min +unknown", shown)
    assert cli(*shlex.split(shown.splitlines()[-1])[1:]).stdout.startswith("b c (simulated) on 0, trial 1")
    assert re.search(r"solved +6\.0", cli("show", "my run", "A", "--set", "attention=0").stdout)
    assert "2 episodes (1 solved, 1 silent)" in cli("show", "my run", "1").stdout
    assert "2 episodes (1 error, 1 silent)" in cli("show", "my run", "--failed").stdout


def test_a_transcript_has_each_attempt_with_its_faults_tests_and_diff(cli, play):
    play(turn(("nonsense", {"a": [1]})), turn(FINISH), turn(FIX, FINISH), limits={"follow_ups": 1})
    assert in_order(
        cli("show", "out", "model", "calc").stdout,
        *("Attempt 1 of 2", "Instruction", "calc.py", "Turn 1", "Call: nonsense", "a: [1]", "Fault: unknown_tool"),
        *("Attempt 1: silent", "Failed tests", "test_calc.py", "Attempt 2 of 2", "Follow-up", "Turn 3"),
        *("Diff", "| -    return a - b\n  | +    return a + b", "Outcome: solved"),
    )


def test_the_first_trial_that_failed_is_shown(cli):
    store("out", [episode("a", "t", word, trial=at) for at, word in enumerate(["solved", "error", "silent"], 1)])
    assert in_order(cli("show", "out", "a", "t").stdout, "trial 3", "No transcript", "Outcome: silent", "--trial")
    assert "Outcome: solved" in cli("show", "out", "t", "a", "--trial", 1).stdout
    assert "1, 2, 3" in cli("show", "out", "a", "t", "--trial", 4, exit_code=2).stderr


def test_long_text_is_shortened_unless_all_is_asked_for(cli):
    call = Exchange(name="run", arguments="{", fault=None, result="\n".join(f"line {at}." for at in range(100)))
    messages = [
        Message(role="system", text="Be brief."),
        Message(role="user", text="Do it."),
        Message(role="assistant", text="x" * 5000, calls=[call], conversation=1),
    ]
    one = episode("a", "t", "admitted", agent="codex", turns=[Turn(seconds=2, by="fast")])
    with_transcript(one, Transcript(messages=messages, agent_output="It crashed."))
    short, full = (cli("show", "out", "a", "t", *flags).stdout for flags in ([], ["--full"]))
    assert in_order(short, "codex", "(conversation 2), by fast", "4,500 more", "90 lines left out", "crashed", "--full")
    for text in ("line 50.", "x" * 5000, "Be brief."):
        assert text in full and text not in short


@pytest.mark.parametrize("columns", [None, 24, 41])
def test_text_stays_text_at_any_width(cli, monkeypatch, columns):
    if columns:
        for name, value in {"FORCE_COLOR": "1", "TERM": "xterm", "COLUMNS": str(columns)}.items():
            monkeypatch.setenv(name, value)
    call = Exchange(name=HOSTILE, arguments=HOSTILE, fault=None, result=HOSTILE)
    message = Message(role="assistant", text=HOSTILE, reasoning=HOSTILE, calls=[call])
    transcript = Transcript(messages=[message], diff=HOSTILE, failed_tests=[HOSTILE], test_output=HOSTILE)
    with_transcript(episode("::a\x1b[2J", "t", "silent", error=HOSTILE), transcript)
    listing, shown = (re.sub(r"\x1b\[[\d;]*m", "", cli("show", "out", *task).stdout) for task in ([], ["t"]))
    assert not re.search(r"(?m)[\x1b\x07\r\u202e]|^\s*::|##\[|^Outcome: solved", listing + shown)
    assert "[bold]" in shown
    if columns:
        lines = (*listing.splitlines()[:-1], *shown.splitlines())
        assert [line for line in lines if len(line.replace(":\\:", "::")) > columns] == []  # escaped after wrapping


def test_misspelt_names(cli):
    for names, hint in [(["carful"], "`careful`"), (["hasty", "ad"], "`add`"), (["x", "add"], "careful, hasty")]:
        assert hint in cli("show", FORMAT_1 / "run", *names, exit_code=2).stderr
    assert "not a run directory" in cli("show", "nowhere", exit_code=2).stderr


def test_runs_of_the_first_release(cli):
    shown = cli("show", FORMAT_1 / "run", "routed", "add").stdout
    assert in_order(shown, "Simulated", "Instruction", "Turn 1, by ", "+    return a + b")
    listing = cli("show", FORMAT_1 / "imported").stdout
    assert "Imported from" in listing and "Faults" not in listing
    assert "An import has none" in cli(*shlex.split(listing.splitlines()[-1])[1:]).stdout


def test_a_run_that_is_still_going_on(cli):
    with closing(RunWriter(Path("out"))) as writer:
        writer.begin(info_for(episodes := series("a", "++")))
        assert "Not stored yet: 2 episodes" in cli("show", "out").stdout
        writer.add(episodes[0], Transcript())
        with Path("out/episodes.jsonl").open("a") as file:
            file.write('{"config": "a", "ta')
        assert in_order(cli("show", "out", "a", "1").stdout, "no such episode is stored", "Not stored yet: 1 episode")


@pytest.mark.slow
def test_a_closed_pipe_is_no_error():
    reading, writing = os.pipe()
    os.close(reading)
    command = [sys.executable, "-m", "harness", "show", FORMAT_1 / "run", "hasty", "add"]
    done = subprocess.run(command, stdout=writing, stderr=subprocess.PIPE, check=False)
    os.close(writing)
    assert (done.returncode, done.stderr) == (0, b"")


def test_a_complaint_about_a_call_is_shown_once(cli):
    output = cli("show", FORMAT_1 / "run", "hasty", "add").stdout
    assert output.count("you wrote a tool call as text") == output.count("Fault: leaked") > 0
