import json
import subprocess
import sys

import anthropic
import openai
import pytest

import harness
from harness.records import Fault
from harness.tools import load_tools
from tests.support.files import INSTANT, ROOT, write_config
from tests.support.wire import APIS

TOOLS = [{"name": tool.name, "parameters": tool.parameters} for tool in load_tools().values()]
ASK = [{"role": "user", "content": (ROOT / "tasks/lru-expiry/instruction.md").read_text()}]


@pytest.fixture(scope="module")
def url():
    numbers = ["tokens_per_second=1e6", "ttft_seconds=0", "fault_rate=0", "solve_rate_routine=1"]
    command = [sys.executable, "-m", "harness", "mock", "--port", "0", *(f"--set={number}" for number in numbers)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        yield process.stdout.readline().split()[3]
        process.terminate()


def test_the_typed_chat_stream_can_work_a_task(url):
    client, messages, names = openai.OpenAI(base_url=url, api_key="x"), list(ASK), []
    tools = [{"type": "function", "function": tool} for tool in TOOLS]
    while "finish" not in names:
        with client.chat.completions.stream(model="fast", messages=messages, tools=tools) as stream:
            completion = stream.get_final_completion()
        calls = completion.choices[0].message.tool_calls
        names += [call.function.name for call in calls]
        messages += [{"role": "assistant", "tool_calls": [call.to_dict() for call in calls]}]
        messages += [{"role": "tool", "tool_call_id": call.id, "content": "ok"} for call in calls]
    assert names[:2] == ["list_files", "read_file"] and names[-2:] == ["run_command", "finish"]
    assert json.loads(calls[0].function.arguments)["status"] == "done"
    assert completion.model == "simulated-fast"


def test_the_typed_responses_and_messages_streams_read_it(url):
    tools = [{"type": "function", **tool} for tool in TOOLS]
    with openai.OpenAI(base_url=url, api_key="x").responses.stream(model="standard", input=ASK, tools=tools) as stream:
        assert stream.get_final_response().output[-1].name == "list_files"
    client = anthropic.Anthropic(base_url=url.removesuffix("/v1"), api_key="x")
    with client.messages.stream(model="distilled", messages=ASK, max_tokens=50) as stream:
        assert stream.get_final_message().usage.output_tokens == 50


def test_it_answers_to_no_real_models_name(url):
    with pytest.raises(openai.NotFoundError, match="simulated-standard"):
        openai.OpenAI(base_url=url, api_key="x").responses.create(model="gpt-6.2-sol", input="Hi", stream=True)


def test_it_is_labelled_simulated_when_reached_by_address(url, cli, tmp_path, any_sandbox):
    configs = {"mine": {"api": "anthropic", "model": "standard", "base_url": url}}
    result = cli(
        "run", write_config(tmp_path, configs, tasks=["builtin/lru-expiry"], sandbox=any_sandbox.name), "--out", "out"
    )
    assert "mine (simulated)" in result.stdout
    assert harness.load("out").episodes[0].outcome == "solved"


@pytest.mark.parametrize("api", APIS)
def test_every_fault_and_outcome_comes_out_of_the_real_validator_and_verifier(calc, tmp_path, quick_mock, api):
    mock = {**INSTANT, "fault_rate": 0.5, "solve_rate_routine": 0.4, "give_up_share": 0.5}
    run = harness.run(write_config(tmp_path, {"m": {"mock": mock, "api": api}}, trials=16), "out")
    assert {call.fault for one in run.episodes for turn in one.turns for call in turn.calls} == {None, *Fault}
    assert {one.outcome for one in run.episodes} == {"solved", "silent", "admitted"}
    assert all(one.cost_usd > 0 and one.simulated for one in run.episodes)


def test_the_seed_alone_decides_what_happens(calc, tmp_path, quick_mock):
    def history(out, **run):
        config = write_config(
            tmp_path, {"m": {"mock": {**INSTANT, "fault_rate": 0.3, "solve_rate_routine": 0.5}}}, trials=4, **run
        )
        episodes = harness.run(config, out).episodes
        return {one.trial: (one.outcome, [call.fault for turn in one.turns for call in turn.calls]) for one in episodes}

    assert history("a", concurrency=1) == history("b", concurrency=4) != history("c", seed=1)
