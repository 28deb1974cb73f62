"""What each preset would start, and what the proxy does for it. No real agent is needed."""

import json
import shlex
import sys
import tomllib
from typing import get_args

import pytest
import yaml

import harness
from harness.agent.outside.launch import plan_launch
from harness.config import EndpointConfig
from harness.config.agent import AgentName, load_preset
from harness.proxy import AgentRequest
from tests.support.agents import EXAMPLE, scripted
from tests.support.files import PERFECT, write_config
from tests.support.wire import turn

PRESETS = [(name, api) for name in get_args(AgentName)[1:] for api in load_preset(name).apis]
READERS = {"json": json.loads, "toml": tomllib.loads, "yaml": yaml.safe_load}
MODEL, INSTRUCTION = 'it\'s/a "model" $(x)', "--help {{ x }} \x7f\x85\u2028 😀\n"


def launched(agent, api, resume=False, **settings):
    """Its words, its variables and its files, parsed."""
    config = EndpointConfig(agent=agent, api=api, model=MODEL, **settings)
    launch = plan_launch(config, "program", "http://127.0.0.1:1/v1", "/my home", INSTRUCTION, resume=resume)
    files = {name: READERS[name.rpartition(".")[2]](text) for name, text in launch.files.items()}
    return shlex.split(launch.command), launch.env, files


def leaves(value):
    if isinstance(value, dict | list | tuple):
        return [leaf for item in (value.values() if isinstance(value, dict) else value) for leaf in leaves(item)]
    return [value]


@pytest.mark.parametrize("base_url", [None, "http://localhost:9/v1"])
@pytest.mark.parametrize(("agent", "api"), PRESETS)
def test_a_preset_passes_on_each_setting_or_leaves_it_to_the_proxy(agent, api, base_url):
    settings = {"tier": "fast", "reasoning_effort": "xhigh", "max_output_tokens": 4321}
    for resume in (False, True):
        words = [str(leaf) for leaf in leaves(launched(agent, api, resume, base_url=base_url, **settings))]
        assert any(word.endswith(MODEL) for word in words) and any("127.0.0.1:1/v1" in word for word in words)
        assert "/my home/instruction.md" in words or INSTRUCTION in words
        for key, value in settings.items():
            assert key in load_preset(agent).cannot_send or any(str(value) in word for word in words)


@pytest.mark.parametrize(("agent", "api"), PRESETS)
def test_a_setting_that_is_not_given_is_left_out(agent, api):
    assert not {"", None, "None"} & set(leaves(launched(agent, api, base_url="http://localhost:9/v1")))


def test_a_users_own_agent_has_only_the_documented_placeholders_filled():
    agent = {"command": "run {model}", "files": {"agent.py": 'print(f"{program} {api}", "{home}")'}}
    config = EndpointConfig(agent=agent, api="openai-chat", model="m")
    launch = plan_launch(config, "", "http://127.0.0.1:1/v1", "/agent", "", resume=False)
    assert (launch.command, launch.files) == ("run m", {"agent.py": 'print(f"{program} {api}", "/agent")'})


def test_claude_code_is_given_fast_mode_on_its_command_line():
    words, _, files = launched("claude-code", "anthropic", tier="fast")
    assert files[words[words.index("--settings") + 1].removeprefix("~/")]["fastMode"] is True


@pytest.mark.parametrize(("history", "field"), [("input", "reasoning"), ("messages", "output_config")])
def test_the_last_effort_in_the_history_is_the_one_asked_for(history, field):
    items = [{field: {"effort": "high"}}, {field: {"effort": "xhigh"}}, {"role": "user", "content": "Hi"}]
    assert AgentRequest({field: {"effort": "low"}, history: items}).effort == "xhigh"


@pytest.fixture
def fake(tmp_path):
    """A Python program in Codex's place, which sends one request with these fields."""

    def write(fields, opening=f"#!{sys.executable}"):
        body = json.dumps({"model": "m", "stream": True, "input": "Hi", "tools": [{"type": "function"}], **fields})
        (tmp_path / "fake").write_text(
            f"{opening}\nimport sys\nfrom urllib.request import urlopen\nprint('version 1.2.3.')\n"
            f"if 'exec' in sys.argv: urlopen('http://127.0.0.1:41414/v1/responses', {body.encode()}).read()"
            "\nsys.exit(not sys.flags.isolated)"
        )
        (tmp_path / "fake").chmod(0o755)
        return {"agent": "codex", "agent_path": "fake", "api": "openai-responses"}

    return write


@pytest.mark.parametrize(("sent", "tier"), [({}, "fast"), ({"service_tier": "priority"}, "priority")])
def test_the_proxy_adds_only_what_the_agent_could_not_send(play, fake, sent, tier):
    played = play(turn(text="Done.", api="openai-responses"), tier="fast", max_output_tokens=99, **fake(sent))
    assert (played.server.requests[0]["service_tier"], played.server.requests[0]["max_output_tokens"]) == (tier, 99)


def test_a_python_program_behind_a_shell_line_runs_apart_from_the_tasks_packages(play, fake):
    opening = f"#!/bin/sh\n'''exec' '{sys.executable}' \"$0\" \"$@\"\n' '''"
    episode = play(turn(text="Done.", api="openai-responses"), **fake({}, opening)).episode
    assert (episode.end_reason, episode.agent_version) == ("reply", "1.2.3")


def test_a_first_turn_that_the_agent_drops_leaves_one_conversation_with_nothing_said_twice(play):
    complaint = "Tool call error:\n\n<error>"
    source = f"post({{'messages': USER}}); post({{'messages': USER + [{{'role': 'user', 'content': {complaint!r}}}]}})"
    messages = play(turn(text="Hm."), agent=scripted(source)).transcript.messages
    assert [(one.conversation, one.text) for one in messages] == [(0, "Hello"), (0, "Hm."), (0, complaint), (0, "Hm.")]


def test_the_example_agent_works_a_task_on_the_mock_through_its_mistakes(calc, tmp_path, quick_mock):
    faults = ["unknown_tool", "bad_json", "schema", "truncated"]
    mock = {**PERFECT["mock"], "fault_rate": 0.7, "faults": faults}
    config = write_config(tmp_path, {"m": {"mock": mock, "agent": {"command": EXAMPLE}}}, trials=4)
    episodes = harness.run(config, "out").episodes
    assert {(one.outcome, one.end_reason) for one in episodes} == {("solved", "reply")}
    assert {call.fault for one in episodes for turn in one.turns for call in turn.calls} == {None, *faults}
