"""The parts of a report that help to decide: break-even points, how far assumptions can move, and routing."""

from harness.analysis import Comparison, Summary
from harness.analysis.ranking.verdict import plausible
from harness.analysis.summary import Interval
from harness.formatting import UNKNOWN, dollars, number, percent, rounded, span
from harness.report.tables import Table
from harness.report.tables.results import pair_label


def break_evens(summary: Summary) -> Table:
    """For the pairs that hold the baseline or the first in rank; summary.json has them all."""
    shown = {summary.baseline, summary.configs[0].name}
    pairs = [pair for pair in summary.comparisons if shown & {pair.config, pair.against}]
    # A few tasks of an unranked configuration give no break-even point worth reading.
    pairs = [pair for pair in pairs if summary.config(pair.config).rank and summary.config(pair.against).rank]
    texts = [(pair_label(summary, pair), " ".join(_sentences(summary, pair))) for pair in pairs]
    notes = [f"{label}: {text}" for label, text in texts if text]
    return Table("Break-even points", [], [], notes=tuple(notes))


def _sentences(summary: Summary, pair: Comparison) -> list[str]:
    parts = []
    if pair.break_even_fix_share is not None:
        parts.append(f"They tie at a fix_share of {rounded(pair.break_even_fix_share)}.")
    if pair.break_even_minutes is not None:
        costs = plausible(pair.break_even_interval, "cost")
        failure = "taking over a failed task" if summary.has_follow_ups else "a failure"
        sentence = f"They tie if {failure} costs {rounded(pair.break_even_minutes)} minutes{costs}."
        # That figure ignores how large each task is, so it leads only where they are all alike.
        parts.insert(len(parts) if summary.hand_minutes_vary else 0, sentence)
    if pair.faster and pair.affordable_failures is not None:
        parts.append(_waiting_saved(pair, pair.affordable_failures))
        if summary.has_follow_ups and pair.affordable_failures and not pair.affordable_failures_capped:
            parts.append("That counts only failures that outlast every follow-up.")
    if pair.dearer and pair.worth_it_above_usd_per_hour is not None:
        worth = f"price of {pair.dearer} is worth it above ${rounded(pair.worth_it_above_usd_per_hour)} an hour"
        worth += plausible(pair.worth_it_interval, "rate", "$")
        if pair.verdict == "unclear":
            parts.append(f"This run does not settle the pair; only if the means hold, the {worth}.")
        elif pair.pooled:
            parts.append(f"The {worth}, if quality is equal.")
        else:
            parts.append(f"The {worth}.")
    return parts


def _waiting_saved(pair: Comparison, failures_in_100: float) -> str:
    minutes = abs(pair.waiting.value)
    amount = f"{rounded(minutes)} minutes" if minutes > 2 else f"{rounded(60 * minutes)} seconds"
    saving = f"{pair.faster} saves {amount} of waiting a task."
    money = ", money counted" if pair.money_minutes else ""
    if pair.affordable_failures_capped:
        return f"{saving} Even failing every task would not cancel that{money}."
    if not failures_in_100:
        return f"{saving} Its extra cost already cancels that."
    if failures_in_100 > 10:
        return f"{saving} {rounded(failures_in_100)} extra failures in 100 tasks would cancel that{money}."
    return f"{saving} One extra failure in {100 / failures_in_100:,.0f} tasks would cancel that{money}."


def sensitivity(summary: Summary) -> Table:
    bounded = [one for one in summary.sensitivity if one.low is not None or one.high is not None]
    rows = [
        [
            one.key,
            "not set" if one.value is None else rounded(one.value),
            "" if one.low is None else f"below {rounded(one.low)}: {summary.config(one.below or '').label}",
            "" if one.high is None else f"above {rounded(one.high)}: {summary.config(one.above or '').label}",
        ]
        for one in bounded
    ]
    steady = [one.key for one in summary.sensitivity if one not in bounded]
    notes = (f"It stays first at any {'other value' if rows else 'value'} of {', '.join(steady)}.",) if steady else ()
    title = f"What would take first place from {summary.configs[0].label}, one assumption at a time"
    return Table(title, ["Assumption", "Now", "If lower", "If higher"], rows, (0, 2, 3), notes)


def reliability(summary: Summary) -> Table:
    ranked = [config for config in summary.configs if config.pass_hat_k]
    k = min((max(config.pass_hat_k) for config in ranked), default=1)
    header = ["Configuration", "Silent failures", "Admitted failures", f"All {k} trials pass", "Recovers from a fault"]
    rows = [
        [
            config.label,
            UNKNOWN if config.assumed_silent else percent(config.silent_rate),
            UNKNOWN if config.assumed_silent else percent(config.admitted_rate),
            percent(config.pass_hat_k[k]),
            "no faults" if config.calls and not config.faults else percent(config.recovery_rate),
        ]
        for config in ranked
    ]
    kept = [0, 1, 2]
    if k > 1:
        kept.append(3)
    if any(config.calls for config in ranked):
        kept.append(4)
    failing = [config for config in ranked if config.solved_rate != 1]
    if kept == [0, 1, 2] and failing and all(config.assumed_silent for config in failing):
        rows = []
    return Table("How they fail", [header[i] for i in kept], [[row[i] for i in kept] for row in rows])


def monthly(summary: Summary) -> Table:
    tasks = summary.user.tasks_per_month
    rows = [
        [
            one.label,
            number(hours.value, ",.1f"),
            span(hours.low, hours.high, ",.1f"),
            dollars(one.usd_per_month),
            _dollar_span(one.usd_per_month_interval),
        ]
        for one in summary.configs
        if (hours := one.hours_per_month_interval)
    ]
    if tasks and rows:
        rows.append(["By hand", number(tasks * summary.by_hand_minutes / 60, ",.1f"), "", "", ""])
    header = ["Configuration", "Your hours", "95% interval", "Cost", "95% interval"]
    return Table(f"A month of {tasks or 0:,g} tasks", header, rows)


def _dollar_span(usd: Interval | None) -> str:
    return UNKNOWN if usd is None or usd.low is None else f"{dollars(usd.low)} to {dollars(usd.high)}"


def routing(summary: Summary) -> Table:
    advice = summary.routing
    header = ["Label", "Tasks", "First solves", "Second solves", "Extra minutes", "95% interval", "Safe"]
    if not advice:
        return Table("", header, [])
    rows = [
        [
            label.label,
            str(label.tasks),
            percent(label.fast_solved_rate),
            percent(label.full_solved_rate),
            number(label.extra_minutes.value, "+.1f"),
            span(label.extra_minutes.low, label.extra_minutes.high, "+.1f"),
            label.safe,
        ]
        for way in advice.ways
        for label in way.labels
    ]
    notes = [
        f"Routing by {way.by} would save {way.saving_minutes.value:.2f} minutes a task over {way.against} alone "
        f"({span(way.saving_minutes.low, way.saving_minutes.high, '.2f')}, cross-validated)."
        for way in advice.ways
    ]
    title = f"Which tasks can go to {summary.config(advice.fast).label} in place of {summary.config(advice.full).label}"
    return Table(title, header, rows, (0, 6), tuple(notes))
