"""Which configurations lead, and the sentence that says so."""

from harness.analysis.ranking.significance import TIE
from harness.analysis.statistics import MIN_TASKS
from harness.analysis.summary import Comparison, ConfigSummary, FiellerSet, Summary
from harness.formatting import count, dollars, listed, roughly, rounded

MAX_NAMED = 4
_LABELS = {"projection": ["projection"], "whatif": ["what if"]}


def _between(comparisons: list[Comparison], one: str, other: str) -> Comparison:
    return next(pair for pair in comparisons if {pair.config, pair.against} == {one, other})


def _wins(comparisons: list[Comparison]) -> set[tuple[str, str]]:
    """Each winner of a pair, with its loser."""
    better = {(pair.config, pair.against) for pair in comparisons if pair.verdict == "better"}
    return better | {(pair.against, pair.config) for pair in comparisons if pair.verdict == "worse"}


def leaders(configs: list[ConfigSummary], comparisons: list[Comparison]) -> list[str]:
    """The best in rank that no ranked one beats, and all that it has not been shown to beat.

    That is the first in rank, unless a pair has tasks, times or costs that the ranking had to leave out.
    """
    names, wins = [config.name for config in configs if config.rank], _wins(comparisons)
    if not names:
        return []
    first = next((name for name in names if not any((other, name) in wins for other in names)), names[0])
    return [first, *(name for name in names if name != first and (first, name) not in wins)]


def winner(configs: list[ConfigSummary], comparisons: list[Comparison]) -> str | None:
    """The one that beats every other ranked configuration, unless an unranked one beats it."""
    front = leaders(configs, comparisons)
    if len(front) != 1 or sum(1 for config in configs if config.rank) < 2:
        return None
    return None if any(loser == front[0] for _, loser in _wins(comparisons)) else front[0]


def verdict_sentence(summary: Summary) -> str:
    ranked = [config for config in summary.configs if config.rank]
    if not ranked:
        sentence = "Nothing can be ranked, as the configurations have no finished task in common"
    elif len(ranked) == 1:
        opening = "With no other that can be ranked" if summary.comparisons else "With nothing to compare it with"
        sentence = (
            f"{opening}, {ranked[0].name} takes {ranked[0].user_minutes:.1f} minutes of your "
            f"time a task, against {summary.by_hand_minutes:.1f} by hand"
        )
    else:
        first, *rivals = summary.leaders
        second = next(iter(rivals or [config.name for config in ranked if config.name != first]))
        sentence = _contest(summary, first, second)
        if min(config.user_minutes or 0 for config in ranked) >= summary.by_hand_minutes:
            sentence += f". Working by hand is quicker than any, at {summary.by_hand_minutes:.1f} minutes"
    return labelled_sentence(summary, f"{sentence}{_unranked(summary)}.")


def labelled_sentence(summary: Summary, sentence: str) -> str:
    """With a first word that says so, where the results are not a real endpoint's."""
    labels = ["simulated"] if summary.simulated else []
    labels += _LABELS.get(summary.basis, [])
    return f"{' '.join(labels).capitalize()}: {sentence[0].lower()}{sentence[1:]}" if labels else sentence


def _unranked(summary: Summary) -> str:
    """What the verdict does not cover."""
    unranked = [config.name for config in summary.configs if config.tasks and not (config.rank or config.dropped_after)]
    if not summary.leaders or not unranked:
        return ""
    first, wins = summary.leaders[0], _wins(summary.comparisons)
    text = f". Incomplete, and not ranked: {named(unranked)}"
    if stronger := [name for name in unranked if (name, first) in wins]:
        text += f". On the tasks that they share, {first} loses to {named(stronger)}"
    return text


def named(names: list[str]) -> str:
    return listed(names) if len(names) <= MAX_NAMED else f"{len(names)} configurations"


def _contest(summary: Summary, first: str, second: str) -> str:
    pair = _between(summary.comparisons, first, second)
    sign = -1 if pair.config == first else 1
    digits = 1 if abs(pair.delta_minutes) >= 0.5 else 2
    money = summary.counts_money or bool(pair.money_minutes)
    lead = f"{abs(pair.delta_minutes):.{digits}f} minutes a task{', money counted' if money else ''}"
    interval = ""
    if pair.low is not None and pair.high is not None:
        low, high = sorted((sign * pair.low, sign * pair.high))
        interval = f" (95% interval {low:z.{digits}f} to {high:z.{digits}f})"
    lead += interval
    if summary.winner:
        is_assumed = any(one.pooled and first in (one.config, one.against) for one in summary.comparisons)
        condition = ", if quality is equal" if is_assumed else ""
        return f"The winner is {first}{condition}: it beats {second} by {lead}{'' if money else _price(summary)}"
    if len(summary.leaders) == 1:
        return f"No clear winner, though {first} beats {second} by {lead}"
    rivals = [_between(summary.comparisons, summary.leaders[0], name) for name in summary.leaders[1:]]
    if all(rival.verdict == "equivalent" for rival in rivals):
        margin = summary.user.margin_minutes
        is_tie = not margin or all(abs(rival.delta_minutes) <= TIE for rival in rivals)
        return (
            f"Either will do: {listed(summary.leaders)} {'tie' if is_tie else f'are within {margin:g} minutes a task'}"
        )
    field = named(summary.leaders)
    if abs(pair.delta_minutes) <= TIE:
        return (
            f"No clear winner among {field}: {first} and {second} tie{'' if pair.verdict == 'equivalent' else interval}"
        )
    if sign * pair.delta_minutes < 0:  # on the pair's own tasks, times and costs
        return _contest(summary, second, first)
    if (tasks := pair.tasks or 0) < MIN_TASKS:
        advice = f"a verdict needs at least {MIN_TASKS} tasks, not {tasks}"
    elif pair.more_tasks:
        advice = f"it would take about {count(int(roughly(pair.more_tasks)), 'more task')} to confirm that"
    else:
        advice = "that does not settle it"
    return f"No clear winner among {field}: {first} leads {second} by {lead}, but {advice}"


def _price(summary: Summary) -> str:
    """A ranking by minutes alone can pick a configuration whose small lead costs a lot."""
    ranked = {config.name for config in summary.configs if config.rank}
    trades = [
        pair
        for pair in summary.comparisons
        if pair.dearer == summary.winner and not pair.money_minutes and {pair.config, pair.against} <= ranked
    ]
    if not (pair := max(trades, key=lambda pair: pair.worth_it_above_usd_per_hour or 0, default=None)):
        return ""
    cost, other = dollars(abs(pair.delta_cost_usd or 0)), pair.config if pair.against == pair.dearer else pair.against
    return (
        f". Money is not counted: it costs {cost} a task more than {other}, which pays above "
        f"${rounded(pair.worth_it_above_usd_per_hour or 0)} an hour{plausible(pair.worth_it_interval, 'rate', '$')}"
    )


def plausible(values: FiellerSet | None, noun: str, unit: str = "") -> str:
    """A confidence set in words, leaving out values below zero."""
    if values is None:
        return ""
    low, high = (max(end or 0, 0) for end in (values.low, values.high))
    if values.shape == "between":
        return f" (95% interval {unit}{rounded(low)} to {unit}{rounded(high)})"
    if values.shape == "anything" or not high:
        return f" (any {noun} is plausible)"
    return f" (95% interval {f'up to {unit}{rounded(low)}, or ' if low else ''}{unit}{rounded(high)} and above)"
