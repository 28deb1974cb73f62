"""A run's budgets and its time limit. They are enforced by forecast, so that no paid work has to be cut."""

import time
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from statistics import fmean

from harness.config import Config
from harness.errors import UsageError
from harness.pricing import PriceList
from harness.records import Charge, Episode, Outcome, Request

GRACE_SHARE = 0.1
LEAST_GRACE_SECONDS = 60


def check_prices(config: Config) -> None:
    for name, endpoint in config.endpoints.items():
        if config.run.budget_usd is not None and not PriceList(endpoint).is_known:
            raise UsageError(
                f"`budget_usd` cannot be enforced, as the price of `{name}` is not known. Give it "
                "`prices = { input = ..., output = ... }`, in dollars a million tokens."
            )


def _tokens(request: Request) -> float | None:
    if request.input_tokens is None or request.output_tokens is None:
        return None
    return request.input_tokens + request.output_tokens


@dataclass
class Budget:
    key: str
    limit: float
    unit: str
    """A format for an amount."""
    measure: Callable[[Request], float | None]
    spent: float = 0
    _costliest_turn: dict[str, float] = field(default_factory=dict)
    _uncounted: set[str] = field(default_factory=set)
    _episodes: dict[str, list[float]] = field(default_factory=lambda: defaultdict(list))

    def charge(self, charge: Charge) -> None:
        """A turn with no count is not free: it is charged at the highest cost seen so far."""
        amount, name = self.measure(charge), charge.by or charge.config
        if charge.gave_turn and amount is None:
            amount = self._costliest_turn.get(name)
            self._uncounted.add(name)
        elif charge.gave_turn:
            self._costliest_turn[name] = max(self._costliest_turn.get(name, 0), amount or 0)
        self.spent += amount or 0

    def learn(self, episode: Episode) -> None:
        if episode.outcome is not Outcome.ERROR:
            self._episodes[episode.config].append(sum(self.measure(request) or 0 for request in episode.requests))

    def reason_to_stop(self, starting: Sequence[str], running: Sequence[str]) -> str | None:
        if blind := sorted(self._uncounted - self._costliest_turn.keys()):
            return f"`{self.key}` cannot be enforced, as what `{blind[0]}` uses is not reported. Remove one of the two."
        if running and not all(self._episodes[name] for name in starting):
            return "Nothing is known yet of what an episode takes."
        usual = {name: fmean(self._episodes[name] or [0]) for name in {*starting, *running}}
        forecast = self.spent + sum(usual[name] for name in (*starting, *running))
        if self.spent < self.limit and forecast <= self.limit:
            return None
        spent, limit = map(self.unit.format, (self.spent, self.limit))
        return f"Stopped at the budget: {spent} of {limit} is spent. Raise `{self.key}` to go on."


class RunBudget:
    def __init__(self, config: Config) -> None:
        settings = config.run
        self._seconds, self._started_at, self._longest_episode = settings.max_run_seconds, time.monotonic(), 0.0
        self._budgets = []
        if settings.budget_usd:
            self._budgets.append(Budget("budget_usd", settings.budget_usd, "${:.4g}", lambda one: one.cost_usd))
        if settings.budget_tokens:
            self._budgets.append(Budget("budget_tokens", settings.budget_tokens, "{:,.0f} tokens", _tokens))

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
        return next(filter(None, (budget.reason_to_stop(starting, running) for budget in self._budgets)), None)

    @property
    def seconds_to_cut(self) -> float | None:
        """After which even the episodes in flight are dropped."""
        if not self._seconds:
            return None
        grace = max(GRACE_SHARE * self._seconds, LEAST_GRACE_SECONDS)
        return self._started_at + self._seconds + grace - time.monotonic()
