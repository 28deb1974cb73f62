"""A real Dask scheduler with two workers on the loopback address."""

import os
import shutil
import subprocess
import sys
import time
from collections import defaultdict
from pathlib import Path
from types import SimpleNamespace

import pytest

import harness
from tests.support.files import INSTANT, ROOT, write_config
from tests.support.wire import FINISH, FIX, turn

KEY = "only-the-workers-know-this"
SHAKY = {"mock": {**INSTANT, "solve_rate_routine": 0.5, "fault_rate": 0.3}}


@pytest.fixture(scope="module")
def scheduler(tmp_path_factory):
    """The workers start in a folder of their own, and are given no path to the tasks."""
    from distributed import Client

    home, processes = tmp_path_factory.mktemp("cluster"), []
    common = ["--scheduler-file", "scheduler.json", "--host", "127.0.0.1", "--no-dashboard"]
    common += ["--dashboard-address", "127.0.0.1:0"]

    def start(*arguments):
        command = [sys.executable, "-m", "dask", *arguments, *common]
        processes.append(
            subprocess.Popen(command, cwd=home, env={**os.environ, "WORKER_KEY": KEY, "TMPDIR": str(home)})
        )
        return processes[-1]

    try:
        start("scheduler", "--port", "0")
        with Client(scheduler_file=str(home / "scheduler.json"), timeout=60, set_as_default=False) as client:
            yield SimpleNamespace(client=client, start=start, workers=[])
    finally:
        for process in processes:
            process.kill()
            process.wait()


@pytest.fixture
def cluster(scheduler):
    """Two workers. They serve every test, and one that a test has killed is replaced."""
    scheduler.workers = [worker for worker in scheduler.workers if worker.poll() is None]
    while len(scheduler.workers) < 2:
        scheduler.workers.append(scheduler.start("worker", "--no-nanny", "--nthreads", "1"))
    scheduler.client.wait_for_workers(2, timeout=60)
    return SimpleNamespace(address=scheduler.client.scheduler.address, workers=scheduler.workers)


def results(folder):
    return {
        one.key: (one.outcome, [call.fault for turn in one.turns for call in turn.calls])
        for one in harness.load(folder).episodes
    }


def test_one_seed_gives_the_same_outcomes_here_in_shards_and_on_dask(cli, suite, cluster, tmp_path, quick_mock):
    config = write_config(tmp_path, {"a": SHAKY, "b": SHAKY}, tasks=suite, seed=5)
    cli("run", config, "--out", "here")
    for shard in (1, 2):
        cli("run", config, "--out", f"shard{shard}", "--shard", f"{shard}/2")
    cli("report", "shard1", "shard2", "--out", "merged")
    cli("run", config, "--out", "dask", "--scheduler", cluster.address)

    assert results("here") == results("merged") == results("dask")
    assert len({outcome for outcome, _ in results("here").values()}) > 1
    merged = harness.load("merged")
    assert all(merged.transcript(one).messages for one in merged.episodes)
    workers = defaultdict(set)
    for one in harness.load("dask").episodes:
        workers[one.task].add(one.worker)
    assert all(len(used) == 1 for used in workers.values()) and len(set().union(*workers.values())) == 2


def test_an_episode_is_a_dask_task_and_keeps_an_idle_scheduler_up(cli, serve, calc, cluster, scheduler, tmp_path):
    def set_idle_timeout(seconds):
        scheduler.client.run_on_scheduler(lambda dask_scheduler: setattr(dask_scheduler, "idle_timeout", seconds))

    def answer(body):
        set_idle_timeout(0.5)
        time.sleep(1.5)
        processing.extend(key for keys in scheduler.client.processing().values() for key in keys)
        set_idle_timeout(None)
        return turn(FIX, FINISH)

    processing, settings = [], {"api": "openai-chat", "model": "m", "base_url": serve(answer).url}
    cli("run", write_config(tmp_path, {"a": settings}), "--out", "out", "--scheduler", cluster.address)
    assert [key.rpartition("-")[0] for key in processing] == ["breakeven-episode"]


def test_a_budget_cuts_episodes_on_every_worker(cli, serve, suite, cluster, tmp_path):
    server = serve(turn(FIX, FINISH), lambda body: turn(("read_file", {"path": f"{len(body['messages'])}.py"})))
    settings = {"api": "openai-chat", "model": "m", "base_url": server.url, "prices": {"input": 10_000, "output": 0}}
    config = write_config(tmp_path, {"a": settings}, tasks=suite, budget_usd=10)
    result = cli("run", config, "--out", "out", "--scheduler", cluster.address, exit_code=3)
    assert "Stopped at the budget" in result.stderr and 10 <= len(server.requests) < 10 + 3
    [result] = harness.rank("out").configs
    assert (result.episodes, result.errors, result.not_run, result.spent_usd) == (1, 0, 3, len(server.requests))


def test_dask_keeps_to_the_budget_resumes_and_outlives_a_worker(cli, serve, suite, cluster, tmp_path):
    def answer(body):
        if len(server.requests) == 10:
            cluster.workers[0].kill()
        return turn(FIX, FINISH)

    def config(variable="WORKER_KEY", **run):
        settings = {"api": "openai-chat", "model": "m", "base_url": server.url, "api_key_env": variable}
        settings["prices"] = {"input": 10_000, "output": 0}
        return write_config(tmp_path, {"a": settings, "b": settings}, tasks=suite, trials=3, concurrency=4, **run)

    server, on_dask = serve(answer), ["--out", "out", "--scheduler", cluster.address]
    error = cli("run", config("ABSENT_KEY"), *on_dask, exit_code=2).stderr
    assert "On the worker tcp://127.0.0.1" in error and "ABSENT_KEY" in error

    cli("run", config(budget_usd=4.5), *on_dask, exit_code=3)
    assert len(server.requests) == len(results("out")) == 4

    assert "Lost the worker" in cli("run", config(), *on_dask).stderr
    assert [outcome for outcome, _ in results("out").values()] == ["solved"] * 24
    assert len(Path("out/episodes.jsonl").read_text().splitlines()) == 24
    assert len(server.requests) <= 24 + 4, "only what was in flight is asked again"
    assert {headers["authorization"] for headers in server.headers} == {f"Bearer {KEY}"}
    assert not any(KEY in path.read_text() for path in Path("out").rglob("*.*"))


def test_a_worker_signs_a_clouds_requests_with_its_own_key(cli, serve, calc, cluster, tmp_path):
    server = serve(turn(FIX, FINISH))
    azure = {"provider": "azure", "api": "openai-chat", "api_version": "2024-10-21", "api_key_env": "WORKER_KEY"}
    write_config(tmp_path, {"a": {**azure, "model": "m", "base_url": server.url.removesuffix("/v1")}})
    cli("run", "--out", "out", "--scheduler", cluster.address)
    assert [outcome for outcome, _ in results("out").values()] == ["solved"]
    assert (server.headers[0]["api-key"], server.paths[0].split("/")[2]) == (KEY, "deployments")


def test_an_outside_agent_gets_its_follow_up_on_dask_and_in_shards(cli, calc, cluster, tmp_path, any_sandbox):
    if not any_sandbox.bridge:
        pytest.skip("needs bubblewrap")
    shutil.copy(ROOT / "examples/agent/agent.py", tmp_path)
    command = "python3 agent.py {base_url} {model} {instruction_file}"
    mock = {**INSTANT, "solve_rate_routine": 0, "give_up_share": 0, "fault_rate": 0, "recovery_rate": 1}
    ours = {"mock": mock, "agent": {"command": command, "resume_command": f"{command} --resume"}}
    config = write_config(tmp_path, {"ours": ours}, follow_ups=1)
    for out, where in (("dask", ["--scheduler", cluster.address]), ("shard", ["--shard", "1/1"])):
        cli("run", config, "--out", out, *where)
        [episode] = harness.load(out).episodes
        assert (episode.agent, [one.outcome for one in episode.attempts]) == ("command", ["silent", "solved"])
