"""Made-up episodes, for testing the analysis and the reports."""

import random
from contextlib import closing
from itertools import islice, product
from pathlib import Path

from harness import analysis
from harness.analysis.sampling import drawn_blocks, plan_drawing
from harness.analysis.speed import summarise_speed
from harness.config import Config
from harness.records import Attempt, Episode, Fault, LoadLevel, RunInfo, TaskInfo, ToolCall, Turn
from harness.store import RunWriter
from harness.tools import tool_names

WORDS = {"+": "solved", "s": "silent", "a": "admitted", "e": "error"}


def episode(config, task, outcome="solved", wait_seconds=60, trial=1, **more):
    return Episode(config=config, task=str(task), trial=trial, outcome=outcome, wait_seconds=wait_seconds, **more)


def series(config, outcomes, wait_seconds=60, **more):
    """One episode a task, from letters: + solved, s silent, a admitted, e error."""
    return [episode(config, task, WORDS[letter], wait_seconds, **more) for task, letter in enumerate(outcomes)]


def joined(attempts):
    """One episode, of which these episodes are the attempts."""
    own = [Attempt(**one.model_dump(exclude={"turns", "side_calls", "failed_attempts"})) for one in attempts]
    for attempt, one in zip(own, attempts, strict=True):
        attempt.turns = len(one.turns)
    parts = {key: [getattr(one, key) for one in attempts] for key in ("wait_seconds", "retry_seconds", "cost_usd")}
    totals = {key: None if None in values else sum(values) for key, values in parts.items()}
    turns = [turn for one in attempts for turn in one.turns]
    return attempts[-1].model_copy(update={**totals, "attempts": own, "turns": turns})


def followed_up(config, tasks, wait_seconds=60, **more):
    """One episode for each word, with an attempt for each letter, as in "+ s+ asa". The times are each attempt's."""
    return [
        joined([episode(config, task, WORDS[letter], wait_seconds, **more) for letter in word])
        for task, word in enumerate(tasks.split())
    ]


def random_follow_ups(seed, follow_ups=2, **options):
    """With fewer `follow_ups`, the same episodes end sooner."""
    rounds = [random_episodes(seed + 100 * number, **options) for number in range(follow_ups + 1)]
    episodes = []
    for first, *later in zip(*rounds, strict=True):
        attempts, labels = [first], first.model_dump(include={"hand_minutes", "kind", "difficulty"})
        while later and attempts[-1].outcome in ("silent", "admitted"):
            attempts.append(later.pop(0).model_copy(update=labels))
        episodes.append(joined(attempts))
    return episodes


def info_for(episodes, configs=None, baseline=None, started_at=0, **tables):
    endpoints = {
        one.config: {"api": "openai-chat", "model": "m"} | (configs or {}).get(one.config, {}) for one in episodes
    }
    run = {"trials": max(one.trial for one in episodes), "baseline": baseline}
    tasks = {
        one.task: TaskInfo(
            hash="", kind=one.kind or "other", difficulty=one.difficulty or "routine", hand_minutes=one.hand_minutes
        )
        for one in episodes
    }
    return RunInfo(started_at=started_at, config={"configs": endpoints, "run": run, **tables}, tasks=tasks, versions={})


def table_of(episodes, configs=None, baseline=None):
    info = info_for(episodes, configs, baseline)
    return analysis.tabulate(episodes, Config(**info.config), info, tool_names())


def store(folder, episodes, **settings):
    with closing(RunWriter(Path(folder))) as writer:
        writer.fill(info_for(episodes, **settings), (one.model_dump_json().encode() + b"\n" for one in episodes))
    return Path(folder)


def nightly(rng, solving=0.85, rate=100, model="m-1", tasks=range(60), trials=1, name="a"):
    """One configuration's night. Later tasks are harder, and load moves the whole night's speed."""
    load, episodes = rng.lognormvariate(0, 0.08), []
    for task, trial in product(tasks, range(1, trials + 1)):
        calls = [ToolCall(name="search", fault="schema" if rng.random() < 0.03 else None) for _ in range(3)]
        turn = Turn(seconds=1, streamed_tokens=rate, stream_seconds=load, model=model, calls=calls)
        outcome = "solved" if rng.random() < solving - 0.6 * (task >= 60) else "silent"
        episodes.append(episode(name, task, outcome, trial=trial, turns=[turn], cost_usd=0.4))
    return episodes


def load_level(users, ttft, lag=0, errors=0, config="a", prompt_tokens=100):
    """One level of a speed test, with four requests for each user. They stream at 100 tokens/s whatever the load."""
    timing = {"ttft_seconds": ttft, "lag_seconds": lag, "stream_seconds": 1, "tokens_per_second": 100}
    turns = [Turn(seconds=ttft + 1, output_tokens=100, **timing)] * (4 * users - errors)
    level = {"config": config, "prompt_tokens": prompt_tokens, "concurrency": users, "seconds": 4 * (ttft + 1)}
    return LoadLevel(**level, turns=turns, errors=["Slow down"] * errors)


def speed_summary(loads):
    config = Config(configs={load.config: {"api": "openai-chat", "model": "m"} for load in loads})
    return summarise_speed(loads, config, len(loads), 0)


def random_episodes(seed, configs=3, tasks=24, trials=2, errors=0.0, priced=True):
    """The later a configuration, the faster it is and the more it fails."""
    rng = random.Random(seed)
    labels = [
        {
            "hand_minutes": rng.choice([None, rng.uniform(5, 120), rng.uniform(5, 120)]),
            "kind": rng.choice(["bugfix", "feature"]),
            "difficulty": rng.choice(["routine", "hard"]),
        }
        for _ in range(tasks)
    ]
    episodes = []
    for config, task, trial in product(range(configs), range(tasks), range(1, trials + 1)):
        failing, rate = 0.05 + 0.5 * (config / configs) ** 2, 60 * (1 + config) * rng.uniform(0.8, 1.2)
        outcome = rng.choices(
            ["solved", "silent", "admitted", "error"], [1 - failing, failing / 2, failing / 2, errors]
        )
        call = ToolCall(name="edit_file", fault=rng.choice(list(Fault)) if rng.random() < failing else None)
        timing = {"streamed_tokens": rate, "stream_seconds": 1, "tokens_per_second": rate, "ttft_seconds": rng.random()}
        more = {
            "retry_seconds": rng.choice([0, 0, rng.uniform(0, 200 * config)]),
            "cost_usd": rng.uniform(0.1, 2) / (1 + config) if priced or config else None,
            "files_changed": rng.choice([0, 1, 1]),
            "turns": [Turn(seconds=2, calls=[call], **timing)],
        }
        wait = rng.uniform(100, 400) / (1 + config)
        episodes.append(episode(f"c{config}", task, outcome[0], wait, trial, **more, **labels[task]))
    return episodes


def ranking_of(episodes, configs=None, baseline=None, **user):
    table = table_of(episodes, configs, baseline)
    return analysis.rank(table, table.config.user.with_values(user, "test"))


def summary_of(episodes, configs=None, baseline=None, **user):
    return ranking_of(episodes, configs, baseline, **user).summary


def drawn_run():
    """The episodes and the description of a run that stopped early, after it had dropped `c`."""
    sizes = {f"task{number}": 90 if number < 10 else 10 for number in range(100)}
    drawing, planned = plan_drawing(sizes, {}, trials=1, seed=0), {"a": 55, "b": 55, "c": 30}
    rng, episodes = random.Random(0), []
    for name, blocks in planned.items():
        for task, trial in islice(drawn_blocks(drawing), blocks):
            solved = {"a": sizes[task] == 10, "b": rng.random() < 0.8, "c": False}[name]
            more = {"hand_minutes": sizes[task], "cost_usd": rng.random()}
            episodes.append(episode(name, task, "solved" if solved else "silent", rng.uniform(30, 90), trial, **more))
    return episodes, info_for(episodes).model_copy(update={"drawing": drawing, "planned": planned})


def drawn_ranking(**user):
    episodes, info = drawn_run()
    table = analysis.tabulate(episodes, Config(**info.config), info, tool_names())
    return analysis.rank(table, table.config.user.with_values(user, "test"))
