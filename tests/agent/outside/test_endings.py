"""How an outside agent's episode ends, and whose fault that is."""

import subprocess

import pytest

from tests.support.agents import BASH_FIX, EXAMPLE, scripted
from tests.support.files import ROOT, write_config
from tests.support.server import DROP, refuses
from tests.support.wire import turn

AGENT, DONE = {"command": EXAMPLE}, turn(text="Done.")


def test_a_fix_is_solved_and_reads_like_any_other_episode(play):
    played = play(turn(BASH_FIX, text="I see it."), DONE, agent=AGENT, prices={"input": 1, "output": 1})
    episode, transcript = played.episode, played.transcript
    assert (episode.outcome, episode.end_reason, episode.agent, played.faults) == ("solved", "reply", "command", [None])
    assert episode.cost_usd == pytest.approx(240e-6)
    assert [message.role for message in transcript.messages] == ["user", "assistant", "assistant"]
    call = transcript.messages[1].calls[0]
    assert (call.id, call.name, call.result, transcript.tools[0]["name"]) == ("c0", "bash", "Exit code 0\n", "bash")


@pytest.mark.parametrize(("command", "outcome"), [("echo '# tried' >> calc.py", "silent"), ("cat calc.py", "admitted")])
def test_a_failure_is_silent_only_if_a_file_was_changed(play, command, outcome):
    assert play(turn(("bash", {"command": command})), DONE, agent=AGENT).episode.outcome == outcome


def test_calls_are_judged_by_the_agents_own_schemas(play):
    calls = [("bash", {"cmd": "ls"}), ("bash", "{"), ("edit_file", {}), BASH_FIX]
    assert play(turn(*calls), DONE, agent=AGENT).faults == ["schema", "bad_json", "unknown_tool", None]


def test_the_agents_retries_are_not_part_of_the_wait(play):
    slow = ("bash", {"command": "sleep 0.3"})
    episode = play(refuses(500), [*DONE[:2], DROP], turn(slow), [0.2, *DONE], agent=AGENT).episode
    assert [attempt.kind for attempt in episode.failed_attempts] == ["server", "dropped"]
    assert episode.retry_seconds >= 1.5 and episode.model_seconds >= 0.2 and episode.tool_seconds >= 0.3
    assert episode.wait_seconds == pytest.approx(episode.model_seconds + episode.tool_seconds)


def test_an_outage_is_an_error_though_the_agent_exits_with_0(play):
    agent = scripted("post({'messages': USER}); post({'messages': USER})")
    episode = play(DONE, refuses(503, "down"), agent=agent, exit_code=3).episode
    assert (episode.outcome, episode.end_reason, len(episode.turns)) == ("error", "endpoint_error", 1)


def test_an_agent_that_retries_for_ever_is_stopped(play):
    played = play(refuses(500), agent=scripted("while True: post({'messages': USER})"), max_retries=2, exit_code=3)
    assert (played.episode.outcome, len(played.server.requests)) == ("error", 3)


@pytest.mark.parametrize(
    ("source", "limits", "reason"),
    [
        ("time.sleep(600)", {"max_episode_seconds": 1}, "time_limit"),
        ("1 / 0", {}, "crashed"),
        ("while True: print('x' * 100_000)", {}, "crashed"),
        ("while True: post({'messages': USER})", {"max_turns": 3}, "turn_limit"),
    ],
    ids=["hangs", "crashes", "prints without end", "never stops asking"],
)
def test_an_agent_that_goes_wrong_has_admitted_failure(play, monkeypatch, source, limits, reason):
    monkeypatch.setattr("harness.sandbox.background.MAX_OUTPUT_BYTES", 10**7)
    played = play(DONE, agent=scripted(f"post({{'messages': USER}})\n{source}"), limits=limits)
    assert (played.episode.outcome, played.episode.end_reason) == ("admitted", reason)
    assert len(played.server.requests) == limits.get("max_turns", 1)


def test_children_that_it_leaves_behind_are_killed(play):
    agent = scripted("post({'messages': USER}); os.system('setsid sleep 612.345 & sleep 612.345 &')")
    assert play(DONE, agent=agent).episode.end_reason == "reply"
    assert subprocess.run(["pgrep", "-xf", "sleep 612.345"]).returncode == 1


def test_an_agent_that_never_asks_is_an_error_that_quotes_it(play):
    episode = play(DONE, agent=scripted("sys.exit('no such flag')"), exit_code=3).episode
    assert episode.outcome == "error" and "no such flag" in episode.error


def test_the_budget_stops_it_before_a_request(serve, cli, calc, tmp_path):
    server = serve(DONE)
    endpoint = {"api": "openai-chat", "model": "m", "base_url": server.url, "prices": {"input": 1e4, "output": 0}}
    endpoint["agent"] = scripted("while True: post({'messages': USER})")
    cli("run", write_config(tmp_path, {"m": endpoint}, budget_usd=2.5), "--out", "out", exit_code=3)
    assert len(server.requests) == 3


def test_a_request_without_tools_is_a_side_call_that_still_costs(play):
    tools = "[{'type': 'function', 'function': {'name': 'f', 'parameters': {'type': 'object'}}}]"
    agent = scripted(f"post({{'messages': USER}}); post({{'messages': USER, 'tools': {tools}}})")
    episode = play(DONE, agent=agent, prices={"input": 1, "output": 1}).episode
    assert (len(episode.turns), len(episode.side_calls), episode.cost_usd) == (1, 1, pytest.approx(240e-6))


def test_a_file_beside_the_config_is_found_and_no_sandbox_needs_a_secret_path(play, tmp_path):
    (tmp_path / "mine.py").write_text((ROOT / "examples/agent/agent.py").read_text())
    agent = {"command": "python3 mine.py {base_url} {model} {instruction_file}"}
    for sandbox in ("bubblewrap", "none"):
        assert (
            play(turn(BASH_FIX), DONE, agent=agent, limits={"sandbox": sandbox}, out=sandbox).episode.outcome
            == "solved"
        )


@pytest.mark.parametrize(
    ("settings", "sandbox", "message"),
    [
        ({"agent": AGENT}, "landlock", "needs bubblewrap"),
        ({"agent": "codex", "agent_path": "absent/codex"}, "auto", "npm install --global @openai/codex"),
        ({"agent": "codex", "api": "openai-chat"}, "auto", "codex does not speak `openai-chat`"),
        ({"agent": "codx"}, "auto", "codex"),
        ({"agent": {"comand": "x"}}, "auto", "`comand`"),
        ({"agent": {"command": "x", "files": {"../up": ""}}}, "auto", "inside the agent's home"),
        ({"agent": AGENT, "system_prompt": "Hi"}, "auto", "`system_prompt` is a setting of the builtin agent"),
    ],
)
def test_what_cannot_work_is_refused_before_spending(cli, calc, tmp_path, settings, sandbox, message):
    config = write_config(tmp_path, {"m": {"mock": "fast", **settings}}, sandbox=sandbox)
    assert message in cli("run", config, "--out", "out", exit_code=2).output
