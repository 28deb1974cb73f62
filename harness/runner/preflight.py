"""Trying each configuration with one small tool call."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from harness.agent import open_session, tools_of
from harness.config import Config, EndpointConfig, same_tier
from harness.endpoints import Endpoint, EndpointError, Reply
from harness.environments import require_programs
from harness.errors import BudgetSpent
from harness.records import Turn
from harness.runner.budget import RunBudget, check_prices
from harness.runner.endpoints import connected, read_secrets, run_to_end
from harness.runner.estimate import Bounds, estimate, for_whole_run
from harness.runner.local import sandbox_for
from harness.suite import Task, load_suite
from harness.text import excerpt
from harness.tools import Mistake, leaked_calls, validate

REQUEST = (
    'This is a connection test, and there is no work to do. Call finish now, with the status "done" and a summary '
    "of about 80 words on why software needs tests."
)


@dataclass
class Probe:
    name: str
    simulated: bool
    turn: Turn | None = None
    error: str | None = None
    """The endpoint gave no turn."""
    problem: str | None = None
    """It gave one, but not the one that was asked for."""
    cost_usd: Bounds | None = None
    seconds: Bounds | None = None
    """Like cost_usd, for all of its episodes together."""


@dataclass(frozen=True)
class Checked:
    sandbox: str
    probes: list[Probe]
    episodes: int
    cost_usd: Bounds | None
    minutes: Bounds | None
    """Of the whole run, at its concurrency."""


def check(config: Config, base: Path) -> Checked:
    secrets = read_secrets(config)
    check_prices(config)
    budget = RunBudget(config)
    tasks = load_suite(config.run.tasks, base, config.run.select)
    require_programs(task for task in tasks if task.needs_building)
    sandbox = sandbox_for(config, base, tasks)
    # One retry is enough to tell, and spares the user a long back-off.
    impatient = config.with_each_endpoint(lambda endpoint: {"max_retries": min(endpoint.max_retries, 1)})

    async def probe_all() -> list[Probe]:
        async with connected(impatient, secrets, []) as endpoints:
            # In turn: a server that answers one request at a time would make the later ones look slow.
            return [await _probe(name, endpoint, tasks, config, budget) for name, endpoint in endpoints.items()]

    probes, episodes = run_to_end(probe_all()), len(tasks) * config.run.trials * len(config.configs)
    cost = for_whole_run({probe.name: probe.cost_usd for probe in probes}, config)
    seconds = for_whole_run({probe.name: probe.seconds for probe in probes}, config)
    minutes = seconds and tuple(max(bound / 60 / min(config.run.concurrency, episodes), 1) for bound in seconds)
    return Checked(sandbox.name, probes, episodes, cost, minutes)


async def _probe(name: str, endpoint: Endpoint, tasks: Sequence[Task], config: Config, budget: RunBudget) -> Probe:
    session = open_session(endpoint)
    budget.watch(session, name)
    session.conversation.add_user(REQUEST)
    try:
        reply = await session.complete(config.run.max_episode_seconds)
    except (EndpointError, BudgetSpent) as error:
        return Probe(name, endpoint.config.mock is not None, error=str(error))
    finally:
        await session.close()
    probe = Probe(name, reply.simulated, reply.turn, problem=_problem(reply, endpoint.config))
    probe.cost_usd, probe.seconds = estimate(tasks, config.run.trials, endpoint, reply.turn)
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
