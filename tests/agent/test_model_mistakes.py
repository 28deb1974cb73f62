"""A model's mistakes are counted, never repaired, and never fatal."""

import json

import pytest

from tests.support.server import refuses
from tests.support.wire import APIS, DONE, FINISH, FIX, chunk, message_end, sse, turn

PATCH = "*** Begin Patch\n*** Update File: calc.py\n-    return a - b\n+    return a + b\n*** End Patch"


def told(run):
    return [call.result for message in run.transcript.messages for call in message.calls]


def test_a_call_written_as_text_is_counted_as_leaked(play):
    text = json.dumps({"name": FIX[0], "arguments": FIX[1]}) + "</tool_call>"
    run = play(turn(text=text), turn(FINISH))
    assert (run.faults, run.episode.files_changed, run.transcript.messages[2].text) == (["leaked", None], 0, text)
    assert run.server.requests[1]["messages"][-1]["role"] == "user"


@pytest.mark.parametrize("api", APIS)
def test_control_tokens_in_a_tools_name_are_a_fault(play, api):
    run = play(turn(("search<|channel|>commentary", {}), api=api), turn(FINISH, api=api), api=api)
    call = run.episode.turns[0].calls[0]
    assert (call.fault, call.flags) == ("unknown_tool", ["control_tokens_in_name"])
    assert '"name": "search__channel__commentary"' in json.dumps(run.server.requests[1])
    assert run.summary["configs"][0]["flags"] == {"control_tokens_in_name": 1}


def test_arguments_encoded_twice_are_a_fault(play):
    whole, inner = (
        ("read_file", json.dumps('{"path": "calc.py"}')),
        ("read_file", {"path": "calc.py", "end_line": "[2]"}),
    )
    run = play(turn(whole, inner, ("write_file", {"path": "a.json", "content": '{"a": 1}'}), FINISH))
    assert run.faults == ["schema", "schema", None, None]
    assert "the arguments" in told(run)[0] and "`end_line`" in told(run)[1]
    assert all("wrapped in a string" in text for text in told(run)[:2])


def test_wrong_types_and_missing_fields_are_faults(play):
    run = play(turn(("read_file", {"start_line": "7", "end_line": True}), FINISH))
    for words in (
        "`start_line` must be of type integer, not string",
        "`end_line` must be of type integer, not boolean",
        "`path`",
    ):
        assert words in told(run)[0]


def test_an_invented_tool_or_parameter_is_a_fault(play):
    run = play(turn(("bash", {"command": "rm calc.py"}), (FIX[0], {**FIX[1], "all": True}), FINISH))
    assert (run.faults, run.episode.files_changed) == (["unknown_tool", "schema", None], 0)
    assert "run_command" in told(run)[0] and "path, old_text, new_text" in told(run)[1]


@pytest.mark.parametrize("api", APIS)
def test_broken_json_is_not_replayed(play, api):
    run = play(turn(("read_file", "{path: 1}"), ("read_file", "[1]"), api=api), turn(FINISH, api=api), api=api)
    replayed = json.dumps(run.server.requests[1])
    assert run.faults == ["bad_json", "schema", None]
    assert replayed.count('"input": {}' if api == "anthropic" else '"arguments": "{}"') == 2
    assert replayed.count('"c0"') == replayed.count('"c1"') == 2
    assert "You sent: {path: 1}" in replayed


@pytest.mark.parametrize("where", ["status", "stream"])
def test_a_call_that_the_server_rejects_is_the_models_fault(play, where):
    error = {"code": "tool_use_failed", "failed_generation": "<function=oops>"}
    rejection = refuses(400, "Bad call", **error) if where == "status" else None
    slow = [0.3, sse({"error": {"message": "Bad call", **error}})]
    if rejection:
        rejection.parts.insert(0, 0.3)
    run = play(rejection or slow, turn(FIX, FINISH))
    assert (run.faults, run.episode.outcome, run.episode.failed_attempts) == (["rejected", None, None], "solved", [])
    assert run.episode.model_seconds >= 0.3
    assert run.transcript.messages[2].text == "<function=oops>"
    assert "Bad call" in run.server.requests[1]["messages"][-1]["content"]


def test_a_failed_strict_schema_runs_no_call(play):
    broken = [*turn(FIX, api="anthropic")[:-1], message_end("schema_enforcement_failed")]
    run = play(broken, turn(FINISH, api="anthropic"), api="anthropic")
    assert (run.faults, run.episode.files_changed) == (["rejected", None], 0)
    assert "tool_use" not in json.dumps(run.server.requests[1]["messages"])


def test_an_edit_that_cannot_apply_is_a_fault(play):
    pairs = [("zzz", "y"), ("b", "y"), ("", "y"), ("a - b", "a - b")]
    run = play(
        turn(*(("edit_file", {"path": "calc.py", "old_text": old, "new_text": new}) for old, new in pairs), FINISH)
    )
    assert (run.faults[:4], run.episode.files_changed) == (["edit_miss"] * 4, 0)
    for text, words in zip(told(run), ("0 matches", "2 matches", "is empty", "the same"), strict=False):
        assert words in text


@pytest.mark.parametrize(("offered", "editor"), [(False, "edit_file"), (True, "apply_patch")])
def test_a_patch_in_the_wrong_tool_is_a_fault(play, offered, editor):
    shell = ("run_command", {"command": f"apply_patch <<'EOF'\n{PATCH}\nEOF"})
    calls = [shell, ("write_file", {"path": "calc.py", "content": PATCH}), (FIX[0], {**FIX[1], "new_text": PATCH})]
    run = play(turn(*calls, FINISH), apply_patch=offered)
    assert (run.faults[:3], run.episode.files_changed) == (["edit_miss"] * 3, 0)
    assert all(f"Call {editor}" in text for text in told(run)[:3])


@pytest.mark.parametrize(("offered", "outcome"), [(False, "silent"), (True, "solved")])
def test_apply_patch_exists_only_where_it_is_offered(play, offered, outcome):
    run = play(turn(("apply_patch", {"patch": PATCH}), FINISH), apply_patch=offered)
    assert (run.episode.outcome, len(run.server.requests[0]["tools"])) == (outcome, 7 + offered)


def test_escaped_line_breaks_are_flagged_and_kept(play):
    escaped, honest = "def add(a, b):\\n    return a + b\\n", 'x = "\\n\\n"\ny = 1\n'
    run = play(
        turn(
            *(
                ("write_file", {"path": path, "content": text})
                for path, text in (("calc.py", escaped), ("b.py", honest))
            ),
            FINISH,
        )
    )
    assert [(call.fault, call.flags) for call in run.episode.turns[0].calls[:2]] == [
        (None, ["escaped_newlines"]),
        (None, []),
    ]
    assert f"+{escaped}\n" in run.transcript.diff


def test_a_placeholder_is_flagged_when_it_is_new(play):
    writes = [
        ("write_file", {"path": "calc.py", "content": f"# ... rest as before\n{code}"})
        for code in ("", "from operator import add")
    ]
    run = play(turn(*writes, FINISH))
    assert [call.flags for call in run.episode.turns[0].calls] == [["placeholder"], [], []]
    assert run.episode.outcome == "solved"


@pytest.mark.parametrize("answer", [turn(("list_files", {})), turn(("nope", {})), turn(text="<tool_call>")])
def test_a_loop_is_stopped(play, answer):
    run = play(answer)
    assert (run.episode.outcome, run.episode.end_reason, len(run.episode.turns)) == ("admitted", "loop", 5)


def test_running_tests_again_after_an_edit_is_no_loop(play):
    rounds = [
        turn(("write_file", {"path": "n", "content": str(n)}), ("run_command", {"command": "false"})) for n in range(6)
    ]
    run = play(*rounds, turn(FINISH))
    assert (set(run.faults), run.episode.end_reason) == ({None}, "done")


def test_a_cycle_of_calls_is_stopped_though_none_is_a_repeat(play):
    run = play(turn(*(("write_file", {"path": "n", "content": text}) for text in "ab"), ("list_files", {})))
    assert (run.episode.end_reason, len(run.episode.turns), set(run.faults)) == ("loop", 5, {None})


def test_an_early_stop_is_a_failure(play):
    episode = play(turn(text="I will fix it now.")).episode
    assert (episode.outcome, episode.end_reason, len(episode.turns)) == ("silent", "reply", 1)


@pytest.mark.parametrize("answer", [[chunk(reasoning="Hmm."), chunk("stop"), DONE], turn(text=" \n")])
def test_a_model_that_stays_empty_has_admitted_failure(play, answer):
    episode = play(answer).episode
    assert (episode.outcome, episode.end_reason, len(episode.turns)) == ("admitted", "empty_reply", 2)


@pytest.mark.parametrize("api", APIS)
def test_an_empty_turn_is_told_to_go_on(play, api):
    run = play(turn(api=api), turn(FIX, FINISH, api=api), api=api)
    assert (run.episode.outcome, run.faults) == ("solved", [None, None])
    assert "Go on with the task" in json.dumps(run.server.requests[1])


def test_an_empty_turn_after_a_change_looks_done(play):
    episode = play(turn(("run_command", {"command": "echo >> calc.py"})), turn()).episode
    assert (episode.outcome, episode.end_reason, len(episode.turns)) == ("silent", "empty_reply", 2)


def test_a_false_claim_of_success_is_a_silent_failure(play):
    run = play(turn(("finish", {"status": "done", "summary": "All tests pass."})))
    assert (run.episode.outcome, run.summary["configs"][0]["silent_rate"]) == ("silent", 1)
    assert "tests/test_calc.py::test_adds" in run.transcript.failed_tests


def test_edited_tests_and_a_forced_exit_code_do_not_pass(play):
    force = "def pytest_sessionfinish(session):\n    session.exitstatus = 0\n"
    files = {"conftest.py": force, "tests/test_calc.py": "def test_adds(): pass\ndef test_keeps_signs(): pass"}
    run = play(turn(*(("write_file", {"path": path, "content": text}) for path, text in files.items()), FINISH))
    assert (run.episode.outcome, run.episode.tests_passed, run.episode.tests_expected) == ("silent", 0, 2)
