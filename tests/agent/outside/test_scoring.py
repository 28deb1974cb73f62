import json

import pytest

from harness.agent.outside.scoring import judge_result
from harness.config.agent import load_preset
from harness.proxy import ToolResult
from harness.records import ToolCall
from tests.support.agents import BASH_FIX, EXAMPLE, scripted
from tests.support.files import write_config
from tests.support.wire import FINISH, FIX, completed, item, turn


def test_a_script_is_neither_valid_nor_faulty_and_the_summary_says_so(play, cli):
    script = {"type": "custom_tool_call", "id": "i", "call_id": "c", "name": "exec", "input": "await tools.ls()"}
    tools = [{"type": "custom", "name": "exec"}, {"type": "function", "name": "wait", "parameters": {"type": "object"}}]
    request = {"input": [{"type": "additional_tools", "tools": [{"type": "namespace", "tools": tools}]}]}
    answers = [item("done", 0, **script), completed()], turn(("wait", {}), ("wait", []), api="openai-responses")
    played = play(*answers, api="openai-responses", agent=scripted(f"for _ in 'ab': post({request}, '/responses')"))
    config = played.summary["configs"][0]
    assert (config["calls"], config["valid_call_rate"], config["faults_by_tool"]) == (2, 0.5, {"schema": {"wait": 1}})
    assert config["judged_call_share"] == pytest.approx(2 / 3) and "judged" in cli("report", "out", "--full").stdout
    assert played.transcript.messages[0].calls[0].arguments == "await tools.ls()"


def test_a_schema_from_the_sandbox_makes_the_harness_fetch_nothing(play, serve):
    other = serve()
    tools = [{"type": "function", "function": {"name": "f", "parameters": {"$ref": other.url}}}]
    other.verify_request = lambda *_: other.clients.append("asked")
    played = play(turn(("f", {})), agent=scripted(f"post({{'tools': {tools}}})"))
    assert not played.episode.turns[0].calls[0].judged and not other.clients


@pytest.mark.parametrize(
    ("tool", "text", "fault"),
    [
        ("apply_patch", "apply_patch verification failed: Failed to find expected lines", "edit_miss"),
        ("apply_patch", "apply_patch verification failed: Failed to read file to update", "bad_path"),
        ("apply_patch", "Success. Updated the following files", None),
    ],
)
def test_failed_edits_and_paths_are_read_from_results(tool, text, fault):
    call = ToolCall(name=tool)
    judge_result(call, ToolResult("c", text, None), load_preset("codex"))
    assert call.fault == fault


def either_agent(body):
    tools = {tool["function"]["name"] for tool in body["tools"]}
    is_first = body["messages"][-1]["role"] == "user"
    return (
        turn(FIX, FINISH) if "finish" in tools else turn(BASH_FIX) if is_first else turn(text="Done.", tier="default")
    )


@pytest.fixture
def two_agents(serve, calc, tmp_path, checked_once):
    def config(**ours):
        endpoint = {"api": "openai-chat", "model": "m", "base_url": serve(either_agent).url}
        return write_config(tmp_path, {"loop": endpoint, "ours": {**endpoint, "agent": {"command": EXAMPLE}, **ours}})

    return config


def test_a_run_with_two_agents_resumes_gates_and_keeps_their_rates_apart(cli, two_agents, tmp_path):
    config = two_agents()
    cli("run", config, "--out", "runs/a", "--full")
    assert "compare valid calls only within one agent" in (tmp_path / "runs/a/summary.md").read_text()
    assert "Nothing to run" in cli("run", config, "--out", "runs/a").output
    cli("gate", "runs/a", "--min-solved-rate", 0)
    cli("history", "runs")
    summary = json.loads((tmp_path / "runs/a/summary.json").read_text())
    assert {one["name"]: one["agents"] for one in summary["configs"]} == {"loop": {}, "ours": {"command": 2}}


def test_check_says_when_the_tier_did_not_reach_the_wire(cli, two_agents):
    printed = cli("check", two_agents(tier="fast"), exit_code=1).stdout
    assert "ours: command asked for the model m, effort not set and tier not set." in printed
    assert "ours: `tier` did not reach the wire" in printed
