"""What a whole run is likely to take, from its tasks' sizes and one request."""

import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from harness.agent import tools_of
from harness.agent.prompts import SYSTEM
from harness.config import Config, RunSettings
from harness.endpoints import Endpoint
from harness.records import Turn, Usage
from harness.suite import LITTER, Task, walk

Bounds = tuple[float, ...]
"""A low and a high estimate."""

BYTES_A_TOKEN = 4


@dataclass(frozen=True)
class Effort:
    """A guess at how a model works a task. A thrifty and a lavish one bracket the estimate."""

    turns: int
    tokens_a_turn: int
    """Written, reasoning included, apart from the fix itself."""
    rewrites: float
    """The fix's output, as a share of the files that it changes."""
    most_tokens_read: int
    is_cached: bool


EFFORTS = (Effort(6, 40, 0.3, 2_000, is_cached=True), Effort(16, 500, 2, 30_000, is_cached=False))
REPOSITORY_EFFORTS = (Effort(12, 150, 1, 8_000, is_cached=True), Effort(60, 500, 2, 60_000, is_cached=False))
"""Published runs of SWE-bench Verified have medians of 12 to 54 turns, by the model."""


def estimate(
    tasks: Sequence[Task], run: RunSettings, endpoint: Endpoint, turn: Turn
) -> tuple[Bounds | None, Bounds | None]:
    """The dollars and the seconds of all of one endpoint's episodes."""
    guesses = [
        [_guess(task, _efforts(task, run.follow_ups)[bound], endpoint, turn) for task in tasks] for bound in (0, 1)
    ]

    def total(part: int) -> Bounds | None:
        if any(guess[part] is None for guess in guesses[0]):
            return None
        return tuple(run.trials * sum(guess[part] or 0 for guess in effort) for effort in guesses)

    return total(0), total(1)


def for_whole_run(bounds: Mapping[str, Bounds | None], config: Config) -> Bounds | None:
    """From each endpoint's. A route takes at least as much as the lesser of its parts, and at most as much as both."""
    known = {name: pair for name, pair in bounds.items() if pair}
    if len(known) < len(bounds):
        return None
    parts = [[known[part] for part in config.parts_of(name)] for name in config.configs]
    return sum(min(low for low, _ in pairs) for pairs in parts), sum(high for pairs in parts for _, high in pairs)


def _efforts(task: Task, follow_ups: int) -> tuple[Effort, Effort]:
    """The thrifty one needs no follow-up. The lavish one fails half the time, and then takes half the turns again."""
    thrifty, lavish = REPOSITORY_EFFORTS if task.settings.source else EFFORTS
    more = 1 - 0.5**follow_ups
    return thrifty, replace(lavish, turns=round(lavish.turns * (1 + more / 2)), rewrites=lavish.rewrites * (1 + more))


def _tokens_in(paths: Iterable[Path]) -> float:
    return sum(path.lstat().st_size for path in paths) / BYTES_A_TOKEN


def _tokens_read(task: Task, most: float) -> float:
    """It stops at `most`, so a large workspace is not walked whole."""
    if task.settings.source:
        return most
    tokens = 0.0
    for _, entry in walk(task.workspace.folder):
        if entry.name not in LITTER and not entry.is_dir(follow_symlinks=False):
            tokens += _tokens_in([Path(entry)])
        if tokens >= most:
            return most
    return tokens


def _guess(task: Task, effort: Effort, endpoint: Endpoint, turn: Turn) -> tuple[float | None, float | None]:
    """An episode's cost and seconds, with the history growing evenly over its turns."""
    workspace = _tokens_read(task, effort.most_tokens_read)
    solution = _tokens_in([task.patches["solution"]] if "solution" in task.patches else task.solution.files.values())
    tools = json.dumps([tool.parameters for tool in tools_of(endpoint.config).values()])
    opening = (turn.input_tokens or len(SYSTEM + tools) / BYTES_A_TOKEN) + len(task.instruction) / BYTES_A_TOKEN
    output = effort.turns * effort.tokens_a_turn + effort.rewrites * min(solution, 4000)
    growth = (workspace + output) / effort.turns
    cached, costs = effort.is_cached and endpoint.config.prompt_caching, []
    for number in range(effort.turns):
        usage = Usage(
            input_tokens=round(opening + number * growth),
            cached_tokens=round(opening + (number - 1) * growth) if cached and number else 0,
            output_tokens=round(output / effort.turns),
        )
        costs.append(endpoint.prices.cost(usage, turn.served_tier))
    if turn.tokens_per_second and turn.ttft_seconds is not None:
        seconds = effort.turns * turn.ttft_seconds + output / turn.tokens_per_second
    else:
        seconds = output / turn.effective_tokens_per_second if turn.effective_tokens_per_second else 0
    return None if None in costs else sum(filter(None, costs)), seconds or None
