"""The same model on numbers that nobody measured."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from harness.analysis.ranking import Ranking, ranked
from harness.analysis.ranking.advice import recommend
from harness.analysis.ranking.breakeven import sensitivity
from harness.analysis.ranking.comparisons import compare
from harness.analysis.ranking.config_metrics import minutes_fields
from harness.analysis.ranking.follow_ups import follow_up_fields
from harness.analysis.ranking.pairs import Pairs
from harness.analysis.ranking.recommendation import Choice
from harness.analysis.ranking.verdict import leaders, winner
from harness.analysis.ranking.warnings import Notice, about_assumptions
from harness.analysis.summary import ConfigSummary, Summary, Verdict
from harness.analysis.user_time import Grid, TaskMinutes, TaskOutcomes
from harness.config import AssumedConfig, Scenario
from harness.formatting import listed


def rank_scenario(scenario: Scenario) -> Ranking:
    names, user = list(scenario.configs), scenario.user
    allowed = range(scenario.most_follow_ups + 1)
    stages = [TaskMinutes(expected_outcomes(scenario, follow_ups), user) for follow_ups in allowed]
    minutes, pairs = stages[-1], Pairs(stages[-1].outcomes, user, names)
    followed = follow_up_fields(stages, is_exact=True)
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
            **followed[name],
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
    summary.recommendation = recommend(Choice(minutes, pairs, is_exact=True), summary)
    given = [f"{name} has {_numbers(config)}." for name, config in scenario.configs.items()]
    texts = ["Nothing here was measured: it follows from these numbers.", *given]
    ranking = Ranking.of(
        summary, minutes, pairs, None, [Notice("What if", text) for text in texts], list(about_assumptions(minutes))
    )
    return replace(ranking, scenario=scenario)


def expected_outcomes(scenario: Scenario, most_follow_ups: int) -> TaskOutcomes:
    """Every failed attempt has the same chance to be admitted, and every follow-up the same chance to recover."""
    assumed = list(scenario.configs.values())

    def row(values: Iterable[float | None]) -> Grid:
        return np.array([list(values)], dtype=float)

    zeros, allowed = row(0 for _ in assumed), row(min(config.follow_ups, most_follow_ups) for config in assumed)
    failing, follow_ups = row(config.failure_rate for config in assumed), zeros
    for number in range(most_follow_ups):
        followed = failing * (number < allowed)
        follow_ups = follow_ups + followed
        failing = failing - followed * row(config.recovery_rate or 0 for config in assumed)
    work = 1 + follow_ups * row(config.follow_up_scale for config in assumed)
    admitted_share = row(config.admitted_share for config in assumed)
    reviewed_then_admitted = failing * admitted_share * (1 - admitted_share**allowed)
    return TaskOutcomes(
        configs=list(scenario.configs),
        tasks=["a typical task"],
        hand_minutes=row([None]),
        wait_seconds=work * row(config.wait_seconds for config in assumed),
        retry_seconds=zeros,
        faulty_calls=work * row(config.faulty_calls for config in assumed),
        cost_usd=work * row(config.dollars for config in assumed),
        solved=1 - failing,
        admitted=failing * admitted_share,
        admitted_untouched=zeros,
        silent_untouched=zeros,
        earlier_admitted=follow_ups * admitted_share,
        rereviews=follow_ups * (1 - admitted_share) - reviewed_then_admitted,
        reviewed_then_admitted=reviewed_then_admitted,
        most_follow_ups=most_follow_ups,
    )


def _numbers(config: AssumedConfig) -> str:
    unused = () if config.follow_ups else ("recovery_rate", "follow_up_scale")
    return listed(f"{key} = {value:g}" for key, value in config if value and key not in unused)


def _exact_verdict(delta_minutes: float, margin: float | None) -> Verdict:
    """Numbers that are given have no sampling error."""
    if abs(delta_minutes) <= (margin or 1e-9):
        return "equivalent"
    return "better" if delta_minutes < 0 else "worse"
