"""A run's budgets and its time limit. A budget is checked before every request.

A forecast also holds back tasks that would probably be cut, as the money spent on those buys no result.
"""

import math
import time
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime
from statistics import fmean

from harness.config import Config
from harness.endpoints import Session
from harness.errors import BudgetSpent, UsageError
from harness.pricing import PriceList
from harness.records import Charge, Episode, Outcome, Request, Turn, Usage

GRACE_SHARE = 0.1
LEAST_GRACE_SECONDS = 60


def _price_lists(config: Config) -> dict[str, PriceList]:
    """For `budget_usd`. A listed price depends on the host, which a variable may hold."""
    endpoints = config.with_addresses().endpoints if config.run.budget_usd else {}
    return {name: PriceList(endpoint) for name, endpoint in endpoints.items()}


def check_prices(config: Config) -> None:
    for name, prices in _price_lists(config).items():
        if not prices.is_known:
            raise UsageError(
                f"`budget_usd` cannot be enforced, as the price of `{name}` is not known. Give it "
                "`prices = { input = ..., output = ... }`, in dollars a million tokens."
            )


@dataclass
class Budget:
    key: str
    limit: float
    unit: str
    """A format for an amount."""
    reported: Callable[[Request], float | None]
    measure: Callable[[Usage, str], float | None]
    """What some tokens come to at the endpoint of that name."""
    spent: float = 0
    _costliest_turn: dict[str, float] = field(default_factory=dict)
    _uncounted: set[str] = field(default_factory=set)
    _episodes: dict[str, list[float]] = field(default_factory=lambda: defaultdict(list))

    def charge(self, charge: Charge) -> None:
        name, amount = charge.by or charge.config, self._amount(charge, charge.config, charge.gave_turn)
        self.spent += amount
        if charge.gave_turn and self._counted(charge, name) is None:
            self._uncounted.add(name)
        elif charge.gave_turn:
            self._costliest_turn[name] = max(self._costliest_turn.get(name, 0), amount)

    def _counted(self, request: Request, name: str) -> float | None:
        if request.billed_usd == 0 and request.input_tokens is None:  # refused outright
            return 0
        reported = self.reported(request)
        return self.measure(request, name) if reported is None else reported

    def _amount(self, request: Request, config: str, gave_turn: bool) -> float:
        """Work with no count is not free. Its text hides any reasoning, so it is at least the costliest turn so far."""
        name, guess = request.by or config, request.guessed_usage
        counted = self._counted(request, name)
        if counted == 0 and request.input_tokens is None:
            return 0
        guessed = self.measure(guess, name) if guess else None
        if counted is None and (gave_turn or guess):
            return max(guessed or 0, self._costliest_turn.get(name, 0))
        return max(guessed or 0, counted or 0)

    def learn(self, episode: Episode) -> None:
        if episode.outcome is not Outcome.ERROR:
            amounts = [self._amount(one, episode.config, isinstance(one, Turn)) for one in episode.requests]
            self._episodes[episode.config].append(sum(amounts))

    @property
    def is_spent(self) -> bool:
        return self.spent >= self.limit or math.isclose(self.spent, self.limit)

    @property
    def message(self) -> str:
        spent, limit = map(self.unit.format, (self.spent, self.limit))
        return f"Stopped at the budget: {spent} of {limit} is spent. Raise `{self.key}` to go on."

    def reason_to_stop(self, starting: Sequence[str], running: Sequence[str]) -> str | None:
        if running and not all(self._episodes[name] for name in starting):
            return "Nothing is known yet of what an episode takes."
        usual = {name: fmean(self._episodes[name] or [0]) for name in {*starting, *running}}
        forecast = self.spent + sum(usual[name] for name in (*starting, *running))
        return self.message if self.is_spent or forecast > self.limit else None

    def never_counted(self) -> set[str]:
        """The endpoints that have given turns, but no count for any."""
        return self._uncounted - self._costliest_turn.keys()


def _tokens(usage: Usage, name: str = "") -> float | None:
    if usage.input_tokens is None or usage.output_tokens is None:
        return None
    return usage.input_tokens + usage.output_tokens


class RunBudget:
    def __init__(self, config: Config) -> None:
        settings = config.run
        self._seconds, self._started_at, self._longest_episode = settings.max_run_seconds, time.monotonic(), 0.0
        self._endpoints = config.endpoints
        self._prices = _price_lists(config)
        self._budgets = []
        if usd := settings.budget_usd:
            self._budgets.append(Budget("budget_usd", usd, "${:.4g}", lambda one: one.cost_usd, self._dollars))
        if tokens := settings.budget_tokens:
            self._budgets.append(Budget("budget_tokens", tokens, "{:,.0f} tokens", _tokens, _tokens))

    def _dollars(self, usage: Usage, name: str) -> float | None:
        """At the tier that was asked for, whose price is known even when that of the served one is not."""
        return self._prices[name].cost(usage, self._endpoints[name].tier) if name in self._prices else None

    async def permit(self) -> None:
        """Raises unless another request may be sent."""
        for budget in self._budgets:
            if budget.is_spent:
                raise BudgetSpent(budget.message)

    def watch(self, session: Session, name: str) -> None:
        """Holds a conversation that is no episode to the budgets."""
        session.before_request = self.permit
        session.on_request = lambda request: self.charge(Charge.of(request, name, datetime.now(UTC)))

    def charge(self, charge: Charge) -> None:
        for budget in self._budgets:
            budget.charge(charge)

    def learn(self, episode: Episode, seconds: float = 0) -> None:
        self._longest_episode = max(self._longest_episode, seconds)
        for budget in self._budgets:
            budget.learn(episode)

    def reason_to_stop(self, starting: Sequence[str] = (), running: Sequence[str] = ()) -> str | None:
        """Why episodes of these configurations should not start now. It may lapse once the running ones end."""
        if self._seconds and time.monotonic() - self._started_at + self._longest_episode > self._seconds:
            return f"Stopped at `max_run_seconds`, {self._seconds:g}. Run the same command again to go on."
        for budget in self._budgets:
            if blind := sorted(budget.never_counted() & self._endpoints.keys()):
                return (
                    f"`{budget.key}` cannot be enforced, as what `{blind[0]}` uses is not reported. "
                    "Remove one of the two."
                )
        return next(filter(None, (budget.reason_to_stop(starting, running) for budget in self._budgets)), None)

    @property
    def seconds_to_cut(self) -> float | None:
        """After which even the episodes in flight are dropped."""
        if not self._seconds:
            return None
        grace = max(GRACE_SHARE * self._seconds, LEAST_GRACE_SECONDS)
        return self._started_at + self._seconds + grace - time.monotonic()
