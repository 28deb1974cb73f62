"""Which configurations lead, and the sentence that says so."""

from harness.analysis.statistics import MIN_TASKS
from harness.analysis.summary import Comparison, ConfigSummary, Summary
from harness.formatting import count, dollars, listed, rounded

MAX_NAMED = 4
_LABELS = {"projection": ["projection"], "whatif": ["what if"]}


def _between(comparisons: list[Comparison], one: str, other: str) -> Comparison:
    return next(pair for pair in comparisons if {pair.config, pair.against} == {one, other})


def leaders(configs: list[ConfigSummary], comparisons: list[Comparison]) -> list[str]:
    """The first in rank, and all that it has not been shown to beat."""
    names = [config.name for config in configs if config.rank]
    unbeaten = [name for name in names[1:] if _between(comparisons, names[0], name).verdict not in ("better", "worse")]
    return names[:1] + unbeaten


def verdict_sentence(summary: Summary) -> str:
    ranked = [config for config in summary.configs if config.rank]
    if not ranked:
        sentence = "Nothing can be ranked, as the configurations have no finished task in common"
    elif len(ranked) == 1:
        sentence = (
            f"With nothing to compare it with, {ranked[0].name} takes {ranked[0].user_minutes:.1f} minutes of your "
            f"time a task, against {summary.by_hand_minutes:.1f} by hand"
        )
    else:
        sentence = _contest(summary, ranked[0].name, ranked[1].name if summary.winner else summary.leaders[1])
        if min(config.user_minutes or 0 for config in ranked) >= summary.by_hand_minutes:
            sentence += f", and by hand is quicker than any, at {summary.by_hand_minutes:.1f} minutes"
    labels = ["simulated"] if summary.simulated else []
    labels += _LABELS.get(summary.basis, [])
    return f"{' '.join(labels).capitalize()}: {sentence[0].lower()}{sentence[1:]}." if labels else f"{sentence}."


def _contest(summary: Summary, first: str, second: str) -> str:
    pair = _between(summary.comparisons, first, second)
    sign = -1 if pair.config == first else 1
    digits = 1 if abs(pair.delta_minutes) >= 0.5 else 2
    money = summary.counts_money
    lead = f"{abs(pair.delta_minutes):.{digits}f} minutes a task{', money counted' if money else ''}"
    if pair.low is not None and pair.high is not None:
        low, high = sorted((sign * pair.low, sign * pair.high))
        lead += f" (95% interval {low:.{digits}f} to {high:.{digits}f})"
    if summary.winner:
        is_assumed = any(one.pooled and first in (one.config, one.against) for one in summary.comparisons)
        condition = ", if quality is equal" if is_assumed else ""
        return f"The winner is {first}{condition}: it beats {second} by {lead}{'' if money else _price(summary)}"
    rivals = [_between(summary.comparisons, first, name) for name in summary.leaders[1:]]
    if all(rival.verdict == "equivalent" for rival in rivals):
        margin = summary.user.margin_minutes
        return (
            f"Either will do: {listed(summary.leaders)} {f'are within {margin:g} minutes a task' if margin else 'tie'}"
        )
    if summary.tasks < MIN_TASKS:
        advice = f"a verdict needs at least {MIN_TASKS} tasks, not {summary.tasks}"
    elif pair.more_tasks:
        advice = f"it would take about {count(int(float(f'{pair.more_tasks:.2g}')), 'more task')} to confirm that"
    else:
        advice = "that does not settle it"
    field = listed(summary.leaders) if len(summary.leaders) <= MAX_NAMED else f"{len(summary.leaders)} configurations"
    return f"No clear winner among {field}: {first} leads {second} by {lead}, but {advice}"


def _price(summary: Summary) -> str:
    """A ranking by minutes alone can pick a configuration whose small lead costs a lot."""
    trades = [pair for pair in summary.comparisons if pair.dearer == summary.winner]
    if not (pair := max(trades, key=lambda pair: pair.worth_it_above_usd_per_hour or 0, default=None)):
        return ""
    cost, other = dollars(abs(pair.delta_cost_usd or 0)), pair.config if pair.against == pair.dearer else pair.against
    return (
        f". Money is not counted: it costs {cost} a task more than {other}, which pays above "
        f"${rounded(pair.worth_it_above_usd_per_hour or 0)} an hour"
    )
