"""Codex and pi themselves, at the versions that their presets name."""

import json
import shutil
import subprocess

import pytest

import harness
from harness.agent.outside import OutsideAgent
from harness.config.agent import load_preset
from harness.mock.encoders import Answer, responses
from harness.mock.step import Step
from tests.support.files import PERFECT, unavailable, write_config, write_task
from tests.support.server import refuses
from tests.support.wire import sse

pytestmark = pytest.mark.slow

SHELLS = {"codex": ("exec_command", "cmd"), "pi": ("bash", "command")}


@pytest.fixture(scope="module")
def programs(tmp_path_factory):
    version = subprocess.getoutput("node --version")
    if not shutil.which("npm") or not version.startswith("v") or [*map(int, version[1:].split(".")[:2])] < [22, 19]:
        unavailable("pi needs npm, and Node 22.19 or later")
    folder = tmp_path_factory.mktemp("agents")
    packages = [f"{preset.install.split()[-1]}@{preset.tested_version}" for preset in map(load_preset, SHELLS)]
    options = ["--no-audit", "--no-fund", "--ignore-scripts", "--prefer-offline", "--prefix", folder]
    subprocess.run(["npm", "install", *options, *packages], check=True)
    return folder / "node_modules/.bin"


@pytest.fixture(params=SHELLS)
def agent(request, programs):
    return {"agent": request.param, "agent_path": str(programs / request.param), "api": "openai-responses"}


def says(text, *calls):
    """In the mock's events, since Codex wants fields that the other tests' streams leave out."""
    return lambda body: [
        sse(event) for _, event in responses(Answer(Step(text, calls), str(len(body["input"])), "m", 100, None))
    ]


def runs(agent, command):
    name, field = SHELLS[agent["agent"]]
    return says("", (name, json.dumps({field: command})))


def test_it_works_a_task_on_the_mock_and_each_fault_is_found(agent, tmp_path):
    padding = "".join(f"# line {number} of a file too large to write in one turn\n" for number in range(8000))
    files = {
        f"{folder}/calc.py": f"{padding}def add(a, b):\n    return a {sign} b\n"
        for folder, sign in (("workspace", "-"), ("solution", "+"))
    }
    write_task(tmp_path / "calc", files)
    faults = ["unknown_tool", "bad_json", "schema", "bad_path", "edit_miss"]
    mock = {**PERFECT["mock"], "fault_rate": 0.6, "faults": faults}
    (episode,) = harness.run(write_config(tmp_path, {"m": {"mock": mock, **agent}}, seed=12), "out").episodes
    assert (episode.outcome, episode.end_reason) == ("solved", "reply")
    assert episode.agent_version == load_preset(agent["agent"]).tested_version
    assert {call.fault for one in episode.turns for call in one.calls} == {None, *faults}


def test_settings_reach_the_wire_and_a_follow_up_carries_on(agent, play, monkeypatch):
    work, follow_up = OutsideAgent.work, "--still wrong " + "x" * 140_000  # more than one argument may hold

    async def twice(self, message):
        await work(self, message)
        return await work(self, follow_up)

    monkeypatch.setattr(OutsideAgent, "work", twice)
    answers = runs(agent, "command -v node"), says("Done at first."), says("Done.")
    played = play(*answers, tier="priority", reasoning_effort="high", max_output_tokens=4321, **agent)
    _, _, last = played.server.requests
    assert (last["service_tier"], last["reasoning"]["effort"], last["max_output_tokens"]) == ("priority", "high", 4321)
    assert "Done at first." in str(last["input"]) and follow_up in str(last["input"][-1])
    assert {message.conversation for message in played.transcript.messages} == {0}
    (call,) = (call for message in played.transcript.messages for call in message.calls)
    assert (shutil.which("node", path="/usr/local/bin:/usr/bin:/bin") or "code 1") in call.result  # not the agent's


def test_an_outage_is_an_error_and_no_failure_of_the_agent(agent, play):
    episode = play(runs(agent, "ls"), refuses(500), max_retries=1, exit_code=3, **agent).episode
    assert (episode.outcome, episode.end_reason) == ("error", "endpoint_error")
    assert (len(episode.turns), len(episode.failed_attempts)) == (1, 2)


def test_the_budget_stops_it_before_a_request(agent, serve, cli, calc, tmp_path):
    server = serve(runs(agent, "ls"))
    endpoint = {"model": "m", "base_url": server.url, "prices": {"input": 1e4, "output": 0}, **agent}
    cli("run", write_config(tmp_path, {"m": endpoint}, budget_usd=2.5), "--out", "out", exit_code=3)
    assert len(server.requests) == 3
