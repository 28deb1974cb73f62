import json

import pytest

from tests.support.server import refuses
from tests.support.wire import APIS, FINISH, FIX, GIVE_UP, chunk, turn


@pytest.mark.parametrize("api", APIS)
def test_a_model_reads_edits_runs_and_solves(play, api):
    check = ("run_command", {"command": "python -c 'import calc; print(calc.add(20, 22))'"})
    read = turn(("read_file", {"path": "calc.py"}), text="Looking.", api=api)
    run = play(read, turn(FIX, check, api=api), turn(FINISH, api=api), api=api)

    episode = run.episode
    assert (episode.outcome, episode.end_reason, run.faults) == ("solved", "done", [None] * 4)
    assert "return a - b" in json.dumps(run.server.requests[1])
    assert "Exit code 0.\\n42" in json.dumps(run.server.requests[2])
    assert episode.wait_seconds == pytest.approx(episode.model_seconds + episode.tool_seconds)
    assert episode.model_seconds == pytest.approx(sum(turn.seconds for turn in episode.turns))
    assert (episode.files_changed, episode.hand_minutes, episode.cost_usd, episode.simulated) == (1, 5, None, False)
    assert "+    return a + b" in run.transcript.diff
    assert len(set(run.server.clients)) == 1, "every turn uses the same connection"
    assert run.server.paths[0] == "/v1/" + {"openai-chat": "chat/completions", "anthropic": "messages"}.get(
        api, "responses"
    )


@pytest.mark.parametrize(
    ("answers", "outcome", "reason"),
    [
        ([turn(FINISH)], "silent", "done"),
        ([turn(GIVE_UP)], "admitted", "gave_up"),
        ([turn(FIX, GIVE_UP)], "solved", "gave_up"),
        ([turn(FIX), turn(text="Done.")], "solved", "reply"),
    ],
)
def test_the_hidden_tests_and_the_ending_decide_the_outcome(play, answers, outcome, reason):
    episode = play(*answers).episode
    assert (episode.outcome, episode.end_reason) == (outcome, reason)


def test_the_turn_limit_is_an_admitted_failure(play):
    answers = [turn(("search", {"pattern": f"word{number}"})) for number in range(9)]
    run = play(*answers, limits={"max_turns": 3})
    assert (run.episode.outcome, run.episode.end_reason, len(run.server.requests)) == ("admitted", "turn_limit", 3)


def test_the_time_limit_cuts_a_stream_and_a_command(play):
    run = play(turn(("list_files", {})), [chunk(content="Hmm"), 30], limits={"max_episode_seconds": 1.5})
    assert (run.episode.outcome, run.episode.end_reason) == ("admitted", "time_limit")
    assert run.episode.turns[-1].cut
    assert run.episode.turns[-1].ttft_seconds is None


def test_a_command_gets_no_more_than_the_time_that_is_left(play):
    run = play(turn(("run_command", {"command": "sleep 60", "timeout_seconds": 99})), limits={"max_episode_seconds": 2})
    assert run.episode.end_reason == "time_limit"
    assert "Timed out" in run.transcript.messages[2].calls[0].result


def test_tool_output_is_cut_to_the_limit(play):
    run = play(turn(("run_command", {"command": "seq 100000"})), turn(FINISH), limits={"max_tool_output_chars": 200})
    told = run.server.requests[1]["messages"][-1]["content"]
    assert len(told) < 250
    assert told.startswith("Exit code 0.\n1\n") and told.endswith("100000\n") and "characters left out" in told


@pytest.mark.parametrize("api", APIS)
def test_a_configuration_can_replace_the_system_prompt(play, api):
    request = json.dumps(play(turn(FINISH, api=api), api=api, system_prompt="Be terse.").server.requests[0])
    assert "Be terse." in request
    assert "You are a coding agent" not in request
    assert "returns the wrong result" in request


@pytest.mark.parametrize("api", APIS)
def test_each_fault_is_counted_and_the_episode_goes_on(play, api):
    run = play(
        turn(("open_file", {}), ("read_file", '{"path": '), ("read_file", {"path": 7}), api=api),
        turn(text='<tool_call>{"name": "list_files", "arguments": {}}</tool_call>', api=api),
        refuses(400, code="tool_use_failed"),
        turn(("write_file", '{"path": "calc.py", "content": "def'), cut=True, api=api),
        turn(("read_file", {"path": "../x"}), ("edit_file", {**FIX[1], "old_text": "zzz"}), api=api),
        turn(("list_files", {}), ("list_files", {}), ("run_command", {"command": "exit 3"}), FIX, FINISH, api=api),
        api=api,
    )
    invalid = ["unknown_tool", "bad_json", "schema", "leaked", "rejected", "truncated"]
    assert run.faults == [*invalid, "bad_path", "edit_miss", None, "repeat", None, None, None]
    assert run.episode.outcome == "solved"
    assert run.summary["configs"][0]["valid_call_rate"] == pytest.approx(7 / 13)


@pytest.mark.parametrize("api", APIS)
def test_no_model_output_crashes_a_run(play, api):
    run = play(
        turn(
            *[("read_file", {"path": path}) for path in ("a\0b", "x" * 5000, "calc.py/x", "", "/etc/passwd")],
            *[("read_file", text) for text in ('{"path": "\\ud800"}', "[" * 5000, '{"a":' * 300 + "1" + "}" * 300)],
            ("read_file", '{"path": "calc.py", "start_line": 1e30, "end_line": 2.0}'),
            ("run_command", '{"command": "true", "timeout_seconds": NaN}'),
            ("run_command", {"command": "a\0b"}),
            ("run_command", {"command": "mkfifo pipe; ln -s loop loop; touch $'\\xff'; printf '\\xff\\x1b[2J'"}),
            *[(name, {"path": path}) for name in ("read_file", "list_files") for path in ("pipe", "loop", ".")],
            *[("search", {"pattern": pattern}) for pattern in ("(", "(a{60000}){60000}", "(" * 900)],
            ("", {}),
            ("\x1b[31m<b>" * 100, {}),
            ("run_command", {"command": "mkdir -p $(printf 'd/%.0s' {1..1500}) locked; chmod 0 locked"}),
            api=api,
        ),
        turn(FIX, FINISH, api=api),
        api=api,
    )
    assert run.episode.outcome == "solved"


def test_a_passing_outage_is_retried_and_kept_out_of_the_wait(play):
    run = play(refuses(503, headers={"Retry-After": "1"}), turn(FIX, FINISH))
    assert run.episode.outcome == "solved"
    assert [attempt.kind for attempt in run.episode.failed_attempts] == ["server"]
    assert run.episode.retry_seconds >= 1
    assert run.episode.wait_seconds == pytest.approx(run.episode.turns[0].seconds + run.episode.tool_seconds)


@pytest.mark.parametrize("api", APIS)
def test_retries_are_bounded_and_the_sdk_adds_none(play, api):
    run = play(refuses(500, "boom", headers={"retry-after-ms": "1"}), api=api, max_retries=2, exit_code=3)
    assert len(run.server.requests) == 3
    assert (run.episode.outcome, run.episode.end_reason) == ("error", "endpoint_error")
    assert "HTTP 500: boom" in run.episode.error
    assert run.summary["configs"][0]["rank"] is None
