"""The mock with an outside agent's tools. The real agents are in tests/agent/outside/test_real_agents.py."""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

import anthropic
import jsonschema
import openai
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from harness.config import MockProfile
from harness.mock.agent_tools import MAX_TURN_CHARS, SUBMIT, AgentTools
from harness.mock.responder import Responder
from harness.mock.step import Step
from harness.mock.translation import translated
from harness.suite import load_task
from tests.support.files import PERFECT
from tests.support.shortcuts import mock_in_a_thread

PATH = f"{Path(sys.executable).parent}:/usr/bin:/bin"
TEXT, NUMBER = {"type": "string"}, {"type": "integer"}


def tool(name, optional=None, **required):
    properties = {**required, **(optional or {})}
    schema = {"type": "object", "properties": properties, "required": list(required), "additionalProperties": False}
    return {"name": name, "parameters": schema}


def file_tools(names, path, **edit):
    shell, read, write, change = names.split()
    at = {path: TEXT}
    reading = tool(read, {"limit": NUMBER}, **at)
    return [tool(shell, command=TEXT), reading, tool(write, **at, content=TEXT), tool(change, **at, **edit)]


BASH = [tool("bash", command=TEXT)]
TOOLS = {
    "claude-code": file_tools("Bash Read Write Edit", "file_path", old_string=TEXT, new_string=TEXT),
    "opencode": file_tools("bash read write edit", "filePath", oldString=TEXT, newString=TEXT),
    "pi": file_tools("bash read write edit", "path", edits={"type": "array"}),
    "codex": [tool("exec_command", cmd=TEXT), tool("write_stdin", session_id=NUMBER)],
    "bash": BASH,
    "demanding": [tool("shell", command={"type": "array"}, timeout=NUMBER, risk={"enum": ["low", "high"]})],
}


def step(*calls):
    return Step("", tuple((name, json.dumps(arguments)) for name, arguments in calls))


def steps_of(calc, tools, opening="", **profile):
    """A whole conversation. With an `opening`, a faulty turn is dropped as mini-swe-agent drops it."""
    task = load_task(calc)
    responder = Responder({"m": MockProfile(**PERFECT["mock"] | profile)}, [task], 0)
    history, steps = [{"role": "user", "content": opening + task.instruction}], []
    while not steps or (steps[-1].calls and SUBMIT not in steps[-1].calls[0][1] and steps[-1].calls[0][0] != "finish"):
        steps.append(responder.answer({"model": "m", "messages": history, "tools": tools}, "1/")[0].step)
        assert len(steps) < 200
        if opening and steps[-1].text == "Let me try this.":
            history.append({"role": "user", "content": "Tool call error:\n\n<error>"})
        else:
            history += [{"role": "assistant", "content": "."}, {"role": "tool", "content": "."}]
    return steps


@pytest.mark.parametrize("agent", TOOLS)
def test_its_calls_fit_the_tools_on_offer_and_it_ends_with_a_plain_reply(calc, agent):
    *work, last = steps_of(calc, TOOLS[agent], fault_rate=0.6, faults=["bad_path", "edit_miss", "rejected"])
    schemas = {one["name"]: one["parameters"] for one in TOOLS[agent]}
    calls = [call for one in work for call in one.calls]
    for name, arguments in calls:
        jsonschema.validate(json.loads(arguments), schemas[name])
    assert all(word in str(calls) for word in ("not_here", "misremembered", "a + b"))
    assert last == Step("I made the change and checked it.")
    assert {name for name, _ in calls} == set(schemas) - {"write_stdin"}


def test_it_ends_as_the_agent_asks(calc):
    assert steps_of(calc, [*BASH, tool("finish", message=TEXT)])[-1].calls[0][0] == "finish"
    assert steps_of(calc, BASH, SUBMIT)[-1].calls == (("bash", f'{{"command": "echo {SUBMIT}"}}'),)


def test_it_goes_on_though_the_agent_drops_its_faulty_turns(calc):
    mistakes = {"fault_rate": 0.6, "faults": ["schema", "bad_json", "unknown_tool"]}
    dropped, kept = steps_of(calc, BASH, SUBMIT, **mistakes), steps_of(calc, BASH, **mistakes)
    assert dropped[:-1] == kept[:-1] and len(kept) > len(steps_of(calc, BASH))


def test_with_no_shell_it_says_that_it_cannot_work(calc):
    (only,) = steps_of(calc, [tool("search", query=TEXT)])
    assert "simulated model" in only.text


def test_for_claude_code_it_reads_a_file_before_it_changes_it():
    script = [step(("write_file", {"path": "old", "content": "1"}), ("write_file", {"path": "new", "content": "2"}))]
    steps = translated(script, AgentTools(TOOLS["claude-code"], ""), ["old"])
    calls = [[(name, json.loads(arguments)["file_path"]) for name, arguments in one.calls] for one in steps]
    assert calls == [[("Read", "old")], [("Write", "old"), ("Write", "new")]]


def test_for_codex_the_edits_of_a_turn_are_one_patch():
    edits = [("edit_file", {"path": path, "old_text": f"{n}\n", "new_text": "x\n"}) for n, path in enumerate("aab")]
    (only,) = translated([step(*edits)], AgentTools(TOOLS["codex"], ""), ())
    ((_, arguments),) = only.calls
    assert json.loads(arguments)["cmd"].endswith(
        "Patch\n*** Update File: a\n@@\n-0\n+x\n@@\n-1\n+x\n*** Update File: b\n@@\n-2\n+x\n*** End Patch\nPATCH"
    )


@settings(max_examples=8)
@given(st.text("a\n\r\0'\"\\$%é- "), st.text("b\n\r\0'\"\\$%é- "))
@example("'é" * 70_000, "\0" + "b\n" * 20_000)
def test_any_text_of_any_size_is_written_and_edited_through_a_shell(old, new):
    path = "-a b/it's"
    write, edit = {"content": f"<{old}|"}, {"old_text": f"<{old}", "new_text": new}
    script = [step(("write_file", {"path": path, **write}), ("edit_file", {"path": path, **edit}))]
    with tempfile.TemporaryDirectory() as folder:
        for one in translated(script, AgentTools(BASH, ""), ()):
            (command,) = (json.loads(arguments)["command"] for _, arguments in one.calls)
            assert len(command) < 1.1 * MAX_TURN_CHARS
            subprocess.run(["sh", "-ec", command], cwd=folder, env={"HOME": folder, "PATH": PATH}, check=True)
        assert Path(folder, path).read_bytes() == f"{new}|".encode()


def test_a_side_call_gets_a_few_words_whatever_its_limit():
    body = {"model": "m", "messages": [{"role": "user", "content": "A title, please."}], "max_tokens": 32_000}
    answer, _ = Responder({"m": MockProfile()}, [], 0).answer(body, "1/")
    assert 0 < answer.output_tokens < 20 and answer.step.ending == "normal"


def test_the_sdks_read_answers_that_are_not_streamed(calc):
    task = load_task(calc)
    ask, (bash,) = [{"role": "user", "content": task.instruction}], BASH
    with mock_in_a_thread({"m": MockProfile(**PERFECT["mock"])}, [task]) as url:
        client = openai.OpenAI(base_url=url, api_key="x")
        chat = client.chat.completions.create(model="m", messages=ask, tools=[{"type": "function", "function": bash}])
        response = client.responses.create(model="m", input=ask, tools=[{"type": "function", **bash}])
        message = anthropic.Anthropic(base_url=url.removesuffix("/v1"), api_key="x").messages.create(
            model="m", messages=ask, max_tokens=99, tools=[{"name": "bash", "input_schema": bash["parameters"]}]
        )
    assert chat.choices[0].message.tool_calls[0].function.arguments == response.output[-1].arguments
    assert message.content[-1].input == json.loads(response.output[-1].arguments) == {"command": "ls"}
    assert (chat.choices[0].finish_reason, message.stop_reason) == ("tool_calls", "tool_use")
    assert chat.usage.completion_tokens == response.usage.output_tokens == message.usage.output_tokens > 0
