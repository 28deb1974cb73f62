"""What a model, a server or a task wrote stays out of shared files, and is never a command in a CI log."""

import base64
import json
import re
import zlib
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from harness.records import FailedAttempt, ToolCall, Turn
from harness.text import one_line
from tests.support.episodes import episode, series, store
from tests.support.files import write_files
from tests.support.server import DROP, Answer, refuses
from tests.support.wire import APIS, FINISH, FIX, chunk, sse, turn

MARKER = "private_code"
COMMAND = "x\n::error::x"


def everything_in(folder):
    """With the page's packed episodes unpacked."""
    text = "\n".join(path.read_text() for path in Path(folder).rglob("*") if path.is_file())
    chunks = re.findall(r'"(eN[A-Za-z0-9+/=]{20,})"', text)
    assert chunks
    return text + "".join(zlib.decompress(base64.b64decode(one)).decode() for one in chunks)


@pytest.mark.parametrize(
    ("api", "answer", "remains"),
    [
        *((api, refuses(500, f"could not parse: {MARKER}"), "server (HTTP 500)") for api in APIS),
        ("openai-chat", [b'data: {"choices": [{"delta": {"content": "%s\n\n' % MARKER.encode(), DROP], "malformed"),
        ("openai-chat", [chunk(content="a"), sse({"error": {"message": MARKER}})], "server"),
        ("openai-chat", Answer([b""], 307, {"Location": f"/{MARKER}"}), "redirect (HTTP 307)"),
    ],
)
def test_only_the_kind_and_status_of_an_error_are_shared(play, cli, api, answer, remains):
    played = play(answer, api=api, max_retries=0, exit_code=3)
    assert MARKER in played.episode.error
    cli("report", "out", "--out", "shared", "--no-transcripts", exit_code=3)
    assert MARKER not in everything_in("shared")
    assert json.loads(Path("shared/summary.json").read_text())["configs"][0]["last_error"] == remains


def marked_run(folder):
    code = f"print('{MARKER}')"
    attempt = FailedAttempt(kind="server", message=f"HTTP 500: {code}", seconds=1, served_tier=code)
    named = dict.fromkeys(("model", "provider", "served_tier", "request_id", "stop_reason"), code)
    calls = [ToolCall(name=MARKER, fault="unknown_tool", detail=code)]
    marked = {"failed_attempts": [attempt], "turns": [Turn(seconds=1, calls=calls, **named)]}
    errors = [
        episode("a", reason, "error", error=code, end_reason=reason, **marked)
        for reason in ("endpoint_error", "harness_error")
    ]
    return store(folder, [*series("a", "+s+", **marked), *errors, episode("a", "imported", "error", error=code)])


@pytest.mark.parametrize("folders", [["one"], ["one", "two"]])
def test_no_text_field_of_an_episode_reaches_a_shared_or_merged_run(cli, folders):
    runs = [marked_run(folder) for folder in folders]
    cli("report", *runs, "--out", "whole", exit_code=3)
    assert MARKER in everything_in("whole")
    cli("report", *runs, "--out", "shared", "--no-transcripts", exit_code=3)
    cli("gate", runs[0], "--baseline", runs[-1], "--out", "shared/gate", exit_code=3)
    assert MARKER not in everything_in("shared")
    assert MARKER in (runs[0] / "episodes.jsonl").read_text()


def assert_one_line_of_text(output):
    assert "error::x" in output
    assert not re.search(r"^\s*(::|:\\:)error", output, re.MULTILINE)


def test_a_line_break_in_a_servers_model_stays_in_its_line(play, cli):
    def named(parts, model):
        return [part.replace(b'"model": "m"', b'"model": ' + json.dumps(model).encode()) for part in parts]

    assert_one_line_of_text(play(named(turn(FIX), COMMAND), turn(FINISH)).result.output)


def test_a_line_break_in_a_tasks_kind_stays_in_its_line(cli, calc):
    write_files(calc, {"task.toml": f"kind = {json.dumps(COMMAND)}"})
    assert_one_line_of_text(cli("tasks", "list", calc).output)


def test_a_line_break_in_a_model_stays_in_its_line_of_the_history(cli):
    for night, model in enumerate(["m", COMMAND]):
        store(f"runs/{night}", series("a", "++", turns=[Turn(seconds=1, model=model)]), started_at=night * 86400)
    assert_one_line_of_text(cli("history", "runs").output)


def test_a_line_break_in_a_file_name_stays_in_its_error(cli):
    assert_one_line_of_text(cli("report", COMMAND, exit_code=2).output)


def test_what_a_broken_tasks_tests_print_is_quoted(cli, calc):
    write_files(calc, {"tests/test_calc.py": f"print({COMMAND!r})\nraise SystemError"})
    output = cli("tasks", "verify", calc, exit_code=1).output
    assert "\n  | ::error::x\n" in output
    assert_one_line_of_text(output)


def test_wrapping_never_brings_a_command_to_the_start_of_a_line(cli):
    for night, model in enumerate(["m", "::error::x " * 18]):
        store(f"runs/{night}", series("a", "++", turns=[Turn(seconds=1, model=model)]), started_at=night * 86400)
    output = cli("history", "runs").output
    assert "error::x" in output
    assert not re.search(r"^\s*::", output, re.MULTILINE)


@given(st.lists(st.sampled_from([*"\n\r\x0b\x0c\x1c\x85\u2028\u2029 \t:#[a", "::", "##[", "##vso["])).map("".join))
def test_any_text_becomes_one_line_that_no_ci_system_obeys(text):
    line = one_line(text)
    assert len(f"{line}.".splitlines()) == 1
    assert not line.lstrip().startswith("::")
    assert "##[" not in line
    assert "##vso[" not in line
