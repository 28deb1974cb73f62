"""The same model on numbers that nobody measured."""

from collections.abc import Iterable

import numpy as np

from harness.analysis.ranking import Ranking, ranked
from harness.analysis.ranking.breakeven import sensitivity
from harness.analysis.ranking.comparisons import compare
from harness.analysis.ranking.config_metrics import add_minutes
from harness.analysis.ranking.verdict import leaders
from harness.analysis.ranking.warnings import Notice, about_assumptions
from harness.analysis.summary import ConfigSummary, Summary
from harness.analysis.user_time import Grid, TaskMinutes, TaskOutcomes
from harness.config import Scenario
from harness.formatting import listed


def rank_scenario(scenario: Scenario) -> Ranking:
    guesses, names = list(scenario.configs.values()), list(scenario.configs)

    def row(values: Iterable[float | None]) -> Grid:
        return np.array([list(values)], dtype=float)

    zeros = row(0 for _ in guesses)
    outcomes = TaskOutcomes(
        configs=names,
        tasks=["a typical task"],
        hand_minutes=row([None]),
        wait_seconds=row(guess.wait_seconds for guess in guesses),
        retry_seconds=zeros,
        faulty_calls=row(guess.faulty_calls for guess in guesses),
        cost_usd=row(guess.dollars for guess in guesses),
        solved=row(1 - guess.failure_rate for guess in guesses),
        admitted=row(guess.failure_rate * guess.admitted_share for guess in guesses),
        admitted_untouched=zeros,
        silent_untouched=zeros,
    )
    minutes = TaskMinutes(outcomes, scenario.user)
    comparisons, configs = compare(minutes, names), []
    for pair in comparisons:  # numbers that are given have no sampling error
        is_tie = abs(pair.delta_minutes) <= (scenario.user.margin_minutes or 1e-9)
        pair.verdict = "equivalent" if is_tie else "better" if pair.delta_minutes < 0 else "worse"
    for name, guess in scenario.configs.items():
        configs.append(
            ConfigSummary(name=name, tokens_per_second=guess.tokens_per_second, ttft_seconds=guess.ttft_seconds)
        )
        add_minutes(configs[-1], minutes)
    front = leaders(configs := ranked(configs), comparisons)
    summary = Summary(
        basis="whatif",
        winner=front[0] if len(front) == 1 and comparisons else None,
        leaders=front,
        baseline=names[0],
        tasks=1,
        by_hand_minutes=minutes.by_hand,
        user=scenario.user,
        configs=configs,
        comparisons=comparisons,
        sensitivity=sensitivity(minutes),
    )
    given = [
        f"{name} has {listed(f'{key} = {value:g}' for key, value in guess if value)}."
        for name, guess in scenario.configs.items()
    ]
    texts = ["Nothing here was measured: it follows from these numbers.", *given]
    return Ranking(
        summary, minutes, None, [Notice("What if", text) for text in texts], list(about_assumptions(minutes))
    )
