"""The same model on numbers that nobody measured: bare ones, or a stored run at another speed."""

from collections.abc import Iterable, Iterator, Mapping

import numpy as np

from harness.analysis.breakeven import sensitivity
from harness.analysis.cautions import Caution, about_assumptions
from harness.analysis.comparisons import compare
from harness.analysis.figures import add_minutes
from harness.analysis.ranking import Judgement, ranked
from harness.analysis.summary import ConfigSummary, Summary
from harness.analysis.usertime import Facts, Grid, TaskMinutes
from harness.analysis.verdict import leaders
from harness.config import Retiming, Scenario
from harness.records import Episode, Turn


def judge_scenario(scenario: Scenario) -> Judgement:
    guesses, names = list(scenario.configs.values()), list(scenario.configs)

    def row(values: Iterable[float | None]) -> Grid:
        return np.array([list(values)], dtype=float)

    zeros = row(0 for _ in guesses)
    facts = Facts(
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
    means = TaskMinutes(facts, scenario.user)
    comparisons, configs = compare(means, names), []
    for pair in comparisons:  # numbers that are given have no sampling error
        is_tie = abs(pair.delta_minutes) <= (scenario.user.margin_minutes or 1e-9)
        pair.verdict = "equivalent" if is_tie else "better" if pair.delta_minutes < 0 else "worse"
    for name, guess in scenario.configs.items():
        configs.append(
            ConfigSummary(name=name, tokens_per_second=guess.tokens_per_second, ttft_seconds=guess.ttft_seconds)
        )
        add_minutes(configs[-1], means)
    front = leaders(configs := ranked(configs), comparisons)
    summary = Summary(
        basis="whatif",
        winner=front[0] if len(front) == 1 and comparisons else None,
        leaders=front,
        baseline=names[0],
        tasks=1,
        by_hand_minutes=means.by_hand,
        user=scenario.user,
        configs=configs,
        comparisons=comparisons,
        sensitivity=sensitivity(means),
    )
    unmeasured = Caution("What if", "Nothing here was measured: it follows from the numbers given.")
    return Judgement(summary, means, None, [unmeasured], list(about_assumptions(means)))


def retimed(
    episodes: Iterable[Episode], changes: Mapping[str, Retiming], rates: Mapping[str, float]
) -> Iterator[Episode]:
    """`rates` has each configuration's measured tokens/s, for the turns that have none of their own."""
    for episode in episodes:
        if episode.config in changes and episode.wait_seconds is not None:
            for turn in episode.turns:
                before = turn.seconds
                _retime(turn, changes[episode.config], rates[episode.config])
                episode.wait_seconds = max(episode.wait_seconds + turn.seconds - before, 0)
        yield episode


def _retime(turn: Turn, change: Retiming, usual_rate: float) -> None:
    """A turn is a delay and then generation. Hidden reasoning is generation, though it falls inside the TTFT."""
    if not turn.output_tokens or turn.cut:
        return
    tokens, rate = turn.output_tokens - 1, turn.tokens_per_second or usual_rate
    generating = min(tokens / rate, turn.seconds)
    speed_up = (change.tokens_per_second or rate) / rate
    old_delay = turn.seconds - generating
    delay = old_delay if change.ttft_seconds is None else change.ttft_seconds
    turn.seconds = delay + generating / speed_up
    if turn.ttft_seconds is not None:
        turn.ttft_seconds = delay + max(turn.ttft_seconds - old_delay, 0) / speed_up
    turn.stream_seconds = turn.stream_seconds and turn.stream_seconds / speed_up
    turn.lag_seconds = None
