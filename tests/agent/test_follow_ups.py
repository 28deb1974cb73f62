import json

import pytest

import harness
from tests.support.agents import BASH_FIX, EXAMPLE
from tests.support.files import INSTANT, PERFECT, write_config, write_files
from tests.support.server import refuses
from tests.support.wire import FINISH, FIX, turn

TESTS = """from calc import add

def test_a_small_sum():
    secret_name = add(1, 1)
    assert secret_name == 2

def test_b_large_sum():
    assert (add(20, 22), add(-1, -2), add(1.5, 0)) == (42, -3, 1.5)
"""
GIVE_UP = ("finish", {"status": "gave_up", "summary": "No."})
TWO = {"follow_ups": 2}


def write(source):
    return "write_file", {"path": "calc.py", "content": source}


def said(played):
    return [attempt.message for attempt in played.transcript.attempts[1:]]


@pytest.fixture(autouse=True)
def two_tests(calc):
    write_files(calc, {"tests/test_calc.py": TESTS})


@pytest.mark.parametrize("api", ["openai-chat", "openai-responses", "anthropic"])
def test_a_follow_up_tells_one_symptom_in_the_same_conversation(play, api):
    look = ("run_command", {"command": "grep -rs secret_nam[e] . $HOME; ls"})
    answers = turn(FINISH, api=api), turn(look, api=api), turn(FIX, FINISH, api=api)
    played = play(*answers, api=api, limits=TWO, prices={"input": 1, "output": 1})
    episode, last_request = played.episode, json.dumps(played.server.requests[-1])
    assert [(one.outcome, one.turns) for one in episode.attempts] == [("silent", 1), ("solved", 2)]
    assert episode.outcome == "solved" and episode.attempts[1].cost_usd == pytest.approx(
        2 * episode.attempts[0].cost_usd
    )
    for total in ("wait_seconds", "cost_usd"):
        assert getattr(episode, total) == pytest.approx(sum(getattr(one, total) for one in episode.attempts))
    assert "test_a_small_sum\nassert 0 == 2" in said(played)[0]
    assert "Fix it." in last_request and "secret_name" not in last_request and "test_b" not in last_request


def test_a_nudge_tells_nothing_and_follow_ups_run_out(play):
    played = play(turn(GIVE_UP), limits={**TWO, "feedback": "nudge"})
    assert [one.outcome for one in played.episode.attempts] == ["admitted"] * 3
    assert said(played) == ["I tried it, and it still does not work."] * 2 and not any(played.faults)


def test_handling_only_the_symptom_still_fails_the_rest(play):
    played = play(turn(FINISH), turn(write("def add(a, b): return 2"), FINISH), turn(FINISH), limits=TWO)
    assert played.episode.outcome == "silent" and "test_b_large_sum" in said(played)[1]


def test_code_that_raises_the_tests_source_is_not_told_it(play):
    thief = write("def add(a, b): raise ValueError(open('tests/test_calc.py').read())")
    assert "secret_name" not in said(play(turn(thief, FINISH), limits={"follow_ups": 1}))[0]


def test_a_file_that_cannot_be_imported_gives_its_error(play):
    assert "SyntaxError" in said(play(turn(write("def add(:"), FINISH), limits={"follow_ups": 1}))[0]


def test_a_junit_file_gives_the_message_and_not_the_traceback(play, calc):
    write_files(calc, {"task.toml": "[verify]\ncommand = 'python -m pytest --junitxml=out.xml'\njunit = 'out.xml'"})
    message = said(play(turn(FINISH), limits={"follow_ups": 1}))[0]
    assert "assert 0 == 2" in message and "secret_name" not in message


def test_each_attempt_has_the_whole_limit_and_a_history_that_the_api_takes(play):
    slow = ("run_command", {"command": "sleep 5"})
    played = play(turn(slow, FIX), turn(FIX, FINISH), limits={**TWO, "max_episode_seconds": 2, "max_turns": 1})
    assert [one.end_reason for one in played.episode.attempts] == ["time_limit", "done"]
    assert [message["role"] for message in played.server.requests[1]["messages"][-3:]] == ["tool", "tool", "user"]


def test_a_full_context_gets_no_follow_up(play):
    played = play(refuses(400, "too long", code="context_length_exceeded"), limits=TWO)
    assert [one.end_reason for one in played.episode.attempts] == ["context_limit"]


def test_an_outage_in_a_follow_up_makes_the_episode_an_error(play):
    episode = play(turn(FINISH), refuses(500), limits=TWO, max_retries=0, exit_code=3).episode
    assert (episode.outcome, [one.outcome for one in episode.attempts]) == ("error", ["silent", "error"])


@pytest.mark.parametrize("can_resume", [True, False])
def test_an_outside_agent_resumes_if_it_can_and_else_is_told_the_task_again(play, any_sandbox, can_resume):
    if not any_sandbox.bridge:
        pytest.skip("needs bubblewrap")
    agent = {"command": EXAMPLE} | ({"resume_command": f"{EXAMPLE} --resume"} if can_resume else {})
    played = play(turn(text="Done."), turn(BASH_FIX), turn(text="Done."), agent=agent, limits=TWO)
    messages = played.server.requests[1]["messages"]
    assert [one.outcome for one in played.episode.attempts] == ["admitted", "solved"]
    assert len(messages) == (3 if can_resume else 1) and "Fix it." in messages[0]["content"]
    assert "test_a_small_sum" in messages[-1]["content"]
    assert {message.conversation for message in played.transcript.messages} == ({0} if can_resume else {0, 1})


def mock(**settings):
    never = {"solve_rate_routine": 0, "solve_rate_hard": 0, "give_up_share": 0, "fault_rate": 0}
    return {"mock": {**INSTANT, **never, **settings}}


def test_escalation_sends_the_follow_up_to_the_full_model(cli, tmp_path, quick_mock):
    configs = {"fast": mock(recovery_rate=0), "full": {"mock": {**PERFECT["mock"], "recovery_rate": 1}}}
    configs["both"] = {"route": {"by": "escalation", "fast": "fast", "full": "full"}}
    cli("run", write_config(tmp_path, configs, follow_ups=1), "--out", "out")
    episode = next(one for one in harness.load("out").episodes if one.config == "both")
    first = episode.attempts[0].turns
    assert [one.outcome for one in episode.attempts] == ["silent", "solved"]
    assert ({one.by for one in episode.turns[:first]}, {one.by for one in episode.turns[first:]}) == (
        {"fast"},
        {"full"},
    )


@pytest.mark.slow
def test_the_mock_recovers_as_its_settings_say_with_no_faulty_call(cli, tmp_path, quick_mock):
    configs = {
        "always": mock(recovery_rate=1, nudge_recovery_rate=0),
        "never": mock(recovery_rate=0, nudge_recovery_rate=0),
    }
    for feedback, solved in (("symptom", {"always"}), ("nudge", set())):
        config = write_config(
            tmp_path, configs, follow_ups=1, feedback=feedback, tasks=["builtin/orm-n-plus-one"], seed=1
        )
        cli("run", config, "--out", feedback)
        episodes = harness.load(feedback).episodes
        assert {one.config for one in episodes if one.outcome == "solved"} == solved
        assert not any(call.fault for one in episodes for step in one.turns for call in step.calls)
    assert "`feedback` was symptom and is now nudge" in cli("run", config, "--out", "symptom", exit_code=2).output
