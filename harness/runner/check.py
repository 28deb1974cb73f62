"""Trying each configuration with one small tool call, and estimating what a whole run would take."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from harness.agent import open_session, tools_of
from harness.agent.prompts import SYSTEM
from harness.config import Config, EndpointConfig, same_tier
from harness.endpoints import Endpoint, EndpointError, Reply
from harness.records import Turn, Usage
from harness.runner.connect import connected, read_secrets, run_to_end
from harness.runner.limits import check_prices
from harness.runner.machine import sandbox_for
from harness.suite import Task, load_suite
from harness.text import excerpt
from harness.tools import Mistake, leaked_calls, validate

REQUEST = (
    'This is a connection test, and there is no work to do. Call finish now, with the status "done" and a summary '
    "of about 80 words on why software needs tests."
)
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


@dataclass
class Probe:
    name: str
    simulated: bool
    turn: Turn | None = None
    error: str | None = None
    """The endpoint gave no turn."""
    problem: str | None = None
    """It gave one, but not the one that was asked for."""
    cost_usd: tuple[float, ...] | None = None
    seconds: tuple[float, ...] | None = None
    """Like cost_usd, a low and a high estimate for all of its episodes together."""


@dataclass(frozen=True)
class Checked:
    sandbox: str
    tasks: int
    probes: list[Probe]
    routes: dict[str, list[str]]
    """Each routed configuration, and its two parts."""


def check(config: Config, base: Path) -> Checked:
    secrets = read_secrets(config)
    check_prices(config)
    tasks = load_suite(config.run.tasks, base, config.run.select)
    sandbox = sandbox_for(config, base, tasks)
    # One retry is enough to tell, and spares the user a long back-off.
    hasty = config.with_each_endpoint(lambda endpoint: {"max_retries": min(endpoint.max_retries, 1)})

    async def probe_all() -> list[Probe]:
        async with connected(hasty, secrets, []) as endpoints:
            # In turn: a server that answers one request at a time would make the later ones look slow.
            return [await _probe(name, endpoint, tasks, config) for name, endpoint in endpoints.items()]

    return Checked(
        sandbox.name,
        len(tasks),
        run_to_end(probe_all()),
        {name: config.parts_of(name) for name in config.routes},
    )


async def _probe(name: str, endpoint: Endpoint, tasks: Sequence[Task], config: Config) -> Probe:
    session = open_session(endpoint)
    session.conversation.add_user(REQUEST)
    try:
        reply = await session.complete(config.run.max_episode_seconds)
    except EndpointError as error:
        return Probe(name, endpoint.config.mock is not None, error=str(error))
    finally:
        await session.close()
    probe = Probe(name, reply.simulated, reply.turn, problem=_problem(reply, endpoint.config))
    guesses = [[_guess(task, effort, endpoint, reply.turn) for task in tasks] for effort in EFFORTS]
    if all(cost is not None for cost, _ in guesses[0]):
        probe.cost_usd = tuple(config.run.trials * sum(cost or 0 for cost, _ in guess) for guess in guesses)
    if all(seconds is not None for _, seconds in guesses[0]):
        probe.seconds = tuple(config.run.trials * sum(seconds or 0 for _, seconds in guess) for guess in guesses)
    return probe


def _problem(reply: Reply, config: EndpointConfig) -> str | None:
    tools, served = tools_of(config), reply.turn.served_tier
    if not reply.calls:
        if leaked_calls(reply.text, tools):
            return "the tool call came as text. The server may need its tool-call parser turned on."
        return f"no tool call came ({excerpt(reply.rejection or reply.text, 150) or 'the turn was empty'})."
    if reply.calls[0].truncated:
        return "the tool call was cut off. Raise `max_output_tokens`."
    try:
        validate(tools, reply.calls[0].name, reply.calls[0].arguments, null_is_absent=config.strict_tools)
    except Mistake as mistake:
        return f"the tool call was not valid. {mistake.result.text}"
    if config.tier != "auto" and not same_tier(served, config.tier):
        return f"asked for the {config.tier or 'standard'} tier, and was served {served or 'one that is not named'}."
    return None


def _guess(task: Task, effort: Effort, endpoint: Endpoint, turn: Turn) -> tuple[float | None, float | None]:
    """An episode's cost and seconds, with the history growing evenly over its turns."""
    workspace, solution = (
        sum(path.lstat().st_size for path in files.values()) / BYTES_A_TOKEN
        for files in (task.workspace, task.solution.files)
    )
    tools = json.dumps([tool.parameters for tool in tools_of(endpoint.config).values()])
    opening = (turn.input_tokens or len(SYSTEM + tools) / BYTES_A_TOKEN) + len(task.instruction) / BYTES_A_TOKEN
    output = effort.turns * effort.tokens_a_turn + effort.rewrites * min(solution, 4000)
    growth = (min(workspace, effort.most_tokens_read) + output) / effort.turns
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
