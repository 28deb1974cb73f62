"""A load test: users who each send one request after another, with no tasks and no tools."""

import asyncio
import random
import secrets
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from harness.config import Config
from harness.endpoints import Endpoint, EndpointError
from harness.errors import BudgetSpent
from harness.records import LoadLevel
from harness.runner.budget import RunBudget, check_prices
from harness.runner.endpoints import connected, read_secrets, run_to_end
from harness.runner.progress import Progress
from harness.text import excerpt

_WORDS = "the red old cat sat ran saw dog sun map box key day sea car top and new big way".split()  # noqa: SIM905
_REQUEST = "Ignore the words above. Write a very long, detailed essay on the history of computing."


@dataclass(frozen=True)
class SpeedPlan:
    concurrency: Sequence[int]
    prompt_tokens: Sequence[int]
    output_tokens: int
    requests: int
    """For each user."""

    def levels(self, config: Config) -> list[tuple[str, int, int]]:
        """The configurations take turns at each level, so that the time of day favours none."""
        rng, names = random.Random(config.run.seed), list(config.endpoints)
        shapes = [(prompt, users) for prompt in self.prompt_tokens for users in self.concurrency]
        return [(name, prompt, users) for prompt, users in shapes for name in rng.sample(names, len(names))]


def measure_speed(config: Config, plan: SpeedPlan, progress: Progress, keep: Callable[[LoadLevel], None]) -> None:
    """Hands over each level as it ends, so that an interrupt loses none."""
    keys = read_secrets(config)
    check_prices(config)
    budget = RunBudget(config)
    # No retries and no pacing: under load, the errors are part of the result.
    changes = {"max_retries": 0, "requests_per_minute": None, "max_output_tokens": plan.output_tokens}
    config = config.with_each_endpoint(lambda endpoint: changes)

    async def measure() -> None:
        async with connected(config, keys, []) as endpoints:
            progress.stage("Measuring levels", len(levels := plan.levels(config)))
            stopped: set[str] = set()
            for name, prompt_tokens, users in levels:
                if reason_to_stop := budget.reason_to_stop():
                    progress.notice(reason_to_stop)
                    return
                if name not in stopped:
                    load = LoadLevel(config=name, prompt_tokens=prompt_tokens, concurrency=users)
                    try:
                        errors = await _measure_level(load, endpoints[name], plan.requests, budget)
                    except BudgetSpent:  # part of a level would understate its load, so none of it is kept
                        progress.notice(budget.reason_to_stop() or "")
                        return
                    if any(map(endpoints[name].is_permanent, errors)):
                        stopped.add(name)
                    keep(load)
                progress.advance()

    run_to_end(measure())


async def _measure_level(load: LoadLevel, endpoint: Endpoint, requests: int, budget: RunBudget) -> list[EndpointError]:
    """Fills in `load`."""
    errors: list[EndpointError] = []

    async def user(prompts: list[str]) -> None:
        session = endpoint.session([], "You are a helpful writer.")
        budget.watch(session, load.config)
        opening = list(session.conversation.history)
        try:
            for prompt in prompts:
                session.restart(opening)
                session.conversation.add_user(prompt)
                try:
                    reply = await session.complete(float("inf"))
                except EndpointError as error:
                    errors.append(error)
                    load.errors.append(str(error))
                    if endpoint.is_permanent(error):
                        return
                    continue
                load.simulated |= reply.simulated
                if reply.turn.cut:
                    load.errors.append(excerpt(reply.rejection) or "the answer did not end")
                else:
                    load.turns.append(reply.turn)
        finally:
            await session.close()

    work = [[_prompt(load.prompt_tokens) for _ in range(requests)] for _ in range(load.concurrency)]
    load.simulated, started = endpoint.config.mock is not None, time.perf_counter()
    # The requests in flight are let end, so that what they cost is known.
    for failure in await asyncio.gather(*map(user, work), return_exceptions=True):
        if failure:
            raise failure
    load.seconds = time.perf_counter() - started
    return errors


def _prompt(tokens: int) -> str:
    """Different from its first character on, so that no prefix cache helps. Each word is about a token."""
    words = random.choices(_WORDS, k=max(tokens - 30, 0))
    return f"{secrets.token_hex(6)} {' '.join(words)}\n\n{_REQUEST}"
