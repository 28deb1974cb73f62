"""Trying each configuration with one small tool call."""

from contextlib import closing
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from harness.agent import open_session, tools_of
from harness.agent.outside import Installation, OutsideAgent, find_agents, with_absolute_paths
from harness.agent.trajectory import Trajectory
from harness.config import Config, EndpointConfig, same_tier
from harness.endpoints import Endpoint, EndpointError, Reply
from harness.environments import require_programs
from harness.errors import BudgetSpent, MachineError
from harness.records import Charge, Request, Turn
from harness.runner.budget import RunBudget, check_prices
from harness.runner.endpoints import connected, read_secrets, run_to_end
from harness.runner.estimate import Bounds, estimate, for_whole_run
from harness.runner.local import sandbox_for
from harness.sandbox import Sandbox, Workspace
from harness.suite import load_suite
from harness.text import excerpt
from harness.tools import Mistake, leaked_calls, validate

REQUEST = (
    'This is a connection test, and there is no work to do. Call finish now, with the status "done" and a summary '
    "of about 80 words on why software needs tests."
)
AGENT_REQUEST = "This is a connection test. Use no tool. Say in about 80 words why software needs tests."


@dataclass
class Probe:
    name: str
    simulated: bool
    turn: Turn | None = None
    error: str | None = None
    """The endpoint gave no turn."""
    problem: str | None = None
    """It gave one, but not the one that was asked for."""
    on_the_wire: str | None = None
    """What an outside agent really asked for."""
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
    sandbox, config = sandbox_for(config, base, tasks), with_absolute_paths(config, base)
    installations = find_agents(config, sandbox)
    # One retry is enough to tell, and spares the user a long back-off.
    impatient = config.with_each_endpoint(lambda endpoint: {"max_retries": min(endpoint.max_retries, 1)})

    async def probe(name: str, endpoint: Endpoint) -> Probe:
        if name in installations:
            found = await _probe_agent(name, endpoint, installations[name], sandbox, config, budget)
        else:
            found = await _probe(name, endpoint, config, budget)
        if found.turn:
            found.cost_usd, found.seconds = estimate(tasks, config.run, endpoint, found.turn)
        return found

    async def probe_all() -> list[Probe]:
        async with connected(impatient, secrets, []) as endpoints:
            # In turn: a server that answers one request at a time would make the later ones look slow.
            return [await probe(name, endpoint) for name, endpoint in endpoints.items()]

    probes, episodes = run_to_end(probe_all()), len(tasks) * config.run.trials * len(config.configs)
    cost = for_whole_run({probe.name: probe.cost_usd for probe in probes}, config)
    seconds = for_whole_run({probe.name: probe.seconds for probe in probes}, config)
    minutes = seconds and tuple(max(bound / 60 / min(config.run.concurrency, episodes), 1) for bound in seconds)
    return Checked(sandbox.name, probes, episodes, cost, minutes)


async def _probe(name: str, endpoint: Endpoint, config: Config, budget: RunBudget) -> Probe:
    session = open_session(endpoint)
    budget.watch(session, name)
    session.conversation.add_user(REQUEST)
    try:
        reply = await session.complete(config.run.max_episode_seconds)
    except (EndpointError, BudgetSpent) as error:
        return Probe(name, endpoint.config.mock is not None, error=str(error))
    finally:
        await session.close()
    return Probe(name, reply.simulated, reply.turn, problem=_problem(reply, endpoint.config))


async def _probe_agent(
    name: str, endpoint: Endpoint, installation: Installation, sandbox: Sandbox, config: Config, budget: RunBudget
) -> Probe:
    """It is started in an empty workspace, and stopped after one turn."""
    trajectory, limits, settings = Trajectory(), config.run.model_copy(update={"max_turns": 1}), endpoint.config

    def charge(request: Request) -> None:
        budget.charge(Charge.of(request, name, datetime.now(UTC)))

    with closing(Workspace()) as workspace:
        agent = OutsideAgent(
            endpoint, installation, {}, sandbox, workspace, limits, trajectory, budget.permit, charge, lambda: False
        )
        try:
            await agent.work(AGENT_REQUEST)
        except (EndpointError, BudgetSpent, MachineError) as error:
            return Probe(name, settings.mock is not None, error=str(error))
    if not trajectory.turns:
        return Probe(name, settings.mock is not None, error="the agent was stopped before the model had a turn.")
    turn, label = trajectory.turns[0], f"{settings.agent_name} {installation.version or ''}".strip()
    if settings.preset and installation.version != settings.preset.tested_version:
        label += f" (breakeven was tested with {settings.preset.tested_version})"
    asked = (
        f"the model {settings.model}, effort {turn.asked_effort or 'not set'} and tier {turn.asked_tier or 'not set'}"
    )
    if settings.preset and "tier" in settings.preset.cannot_send and turn.asked_tier:
        asked += ", which the proxy adds if the agent leaves it out"
    problem = _agent_problem(turn, settings) or _tier_problem(turn, settings)
    return Probe(name, trajectory.simulated, turn, problem=problem, on_the_wire=f"{label} asked for {asked}.")


def _agent_problem(turn: Turn, config: EndpointConfig) -> str | None:
    fix = "Some agents drop it for a model that they do not know. `extra_body` adds a field to each request."
    if config.reasoning_effort and turn.asked_effort != config.reasoning_effort:
        return f"`reasoning_effort` did not reach the wire. {fix}"
    if not same_tier(turn.asked_tier, config.tier):
        return f"`tier` did not reach the wire. {fix}"
    return None


def _problem(reply: Reply, config: EndpointConfig) -> str | None:
    tools = tools_of(config)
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
    return _tier_problem(reply.turn, config)


def _tier_problem(turn: Turn, config: EndpointConfig) -> str | None:
    served = turn.served_tier
    if config.tier != "auto" and not same_tier(served, config.tier):
        return f"asked for the {config.tier or 'standard'} tier, and was served {served or 'one that is not named'}."
    return None
