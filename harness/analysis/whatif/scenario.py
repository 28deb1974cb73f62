"""The same model on numbers that nobody measured."""

from collections.abc import Iterable

import numpy as np

from harness.analysis.ranking import Ranking, ranked
from harness.analysis.ranking.breakeven import sensitivity
from harness.analysis.ranking.comparisons import compare
from harness.analysis.ranking.config_metrics import minutes_fields
from harness.analysis.ranking.pairs import Pairs
from harness.analysis.ranking.verdict import leaders, winner
from harness.analysis.ranking.warnings import Notice, about_assumptions
from harness.analysis.summary import ConfigSummary, Summary, Verdict
from harness.analysis.user_time import Grid, TaskMinutes, TaskOutcomes
from harness.config import Scenario
from harness.formatting import listed


def rank_scenario(scenario: Scenario) -> Ranking:
    assumed, names = list(scenario.configs.values()), list(scenario.configs)

    def row(values: Iterable[float | None]) -> Grid:
        return np.array([list(values)], dtype=float)

    zeros = row(0 for _ in assumed)
    outcomes = TaskOutcomes(
        configs=names,
        tasks=["a typical task"],
        hand_minutes=row([None]),
        wait_seconds=row(config.wait_seconds for config in assumed),
        retry_seconds=zeros,
        faulty_calls=row(config.faulty_calls for config in assumed),
        cost_usd=row(config.dollars for config in assumed),
        solved=row(1 - config.failure_rate for config in assumed),
        admitted=row(config.failure_rate * config.admitted_share for config in assumed),
        admitted_untouched=zeros,
        silent_untouched=zeros,
    )
    minutes, pairs = TaskMinutes(outcomes, scenario.user), Pairs(outcomes, scenario.user, names)
    sampled, _ = compare(pairs)
    comparisons = [
        pair.model_copy(update={"verdict": _exact_verdict(pair.delta_minutes, scenario.user.margin_minutes)})
        for pair in sampled
    ]
    unranked = [
        ConfigSummary(
            name=name,
            tokens_per_second=config.tokens_per_second,
            ttft_seconds=config.ttft_seconds,
            **minutes_fields(name, minutes),
        )
        for name, config in scenario.configs.items()
    ]
    configs = ranked(unranked)
    summary = Summary(
        basis="whatif",
        winner=winner(configs, comparisons),
        leaders=leaders(configs, comparisons),
        baseline=names[0],
        tasks=1,
        by_hand_minutes=minutes.by_hand,
        user=scenario.user,
        configs=configs,
        comparisons=comparisons,
        sensitivity=sensitivity(minutes),
    )
    given = [
        f"{name} has {listed(f'{key} = {value:g}' for key, value in config if value)}."
        for name, config in scenario.configs.items()
    ]
    texts = ["Nothing here was measured: it follows from these numbers.", *given]
    return Ranking.of(
        summary, minutes, pairs, None, [Notice("What if", text) for text in texts], list(about_assumptions(minutes))
    )


def _exact_verdict(delta_minutes: float, margin: float | None) -> Verdict:
    """Numbers that are given have no sampling error."""
    if abs(delta_minutes) <= (margin or 1e-9):
        return "equivalent"
    return "better" if delta_minutes < 0 else "worse"
