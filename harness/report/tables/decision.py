"""The parts of a report that help to decide: break-even points, how far assumptions can move, and routing."""

from harness.analysis import Comparison, Summary
from harness.analysis.summary import FiellerSet
from harness.formatting import dollars, number, percent, rounded, span
from harness.report.tables import Table
from harness.report.tables.results import pair_label


def break_evens(summary: Summary) -> Table:
    """For the pairs that hold the baseline or the first in rank; summary.json has them all."""
    shown = {summary.baseline, summary.configs[0].name}
    pairs = [pair for pair in summary.comparisons if shown & {pair.config, pair.against}]
    texts = [(pair_label(summary, pair), " ".join(_sentences(summary, pair))) for pair in pairs]
    notes = [f"{label}: {text}" for label, text in texts if text]
    return Table("Break-even points", [], [], notes=tuple(notes))


def _sentences(summary: Summary, pair: Comparison) -> list[str]:
    parts = []
    if pair.break_even_fix_share is not None:
        parts.append(f"They tie at a fix_share of {rounded(pair.break_even_fix_share)}.")
    if pair.break_even_minutes is not None:
        sentence = (
            f"They tie if a failure costs {rounded(pair.break_even_minutes)} minutes{_range(pair.break_even_interval)}."
        )
        # That figure ignores how large each task is, so it leads only where they are all alike.
        parts.insert(len(parts) if summary.hand_minutes_vary else 0, sentence)
    if pair.faster and pair.affordable_failures:
        parts.append(_waiting_saved(pair.faster, abs(pair.waiting.value), pair.affordable_failures))
    if pair.dearer and pair.worth_it_above_usd_per_hour is not None:
        worth = f"price of {pair.dearer} is worth it above ${rounded(pair.worth_it_above_usd_per_hour)} an hour"
        if pair.verdict == "unclear":
            parts.append(f"This run does not settle the pair; only if the means hold, the {worth}.")
        elif pair.pooled:
            parts.append(f"The {worth}, if quality is equal.")
        else:
            parts.append(f"The {worth}.")
    return parts


def _waiting_saved(faster: str, minutes: float, failures_in_100: float) -> str:
    amount = f"{rounded(minutes)} minutes" if minutes > 2 else f"{rounded(60 * minutes)} seconds"
    saving = f"{faster} saves {amount} of waiting a task."
    if failures_in_100 > 100:
        return f"{saving} That is more than a failure costs."
    if failures_in_100 > 10:
        return f"{saving} {rounded(failures_in_100)} extra failures in 100 tasks would cancel that."
    return f"{saving} One extra failure in {100 / failures_in_100:,.0f} tasks would cancel that."


def _range(costs: FiellerSet | None) -> str:
    """The confidence set in words, leaving out costs below zero."""
    if costs is None:
        return ""
    low, high = max(costs.low or 0, 0), max(costs.high or 0, 0)
    if costs.shape == "between":
        return f" (95% interval {rounded(low)} to {rounded(high)})"
    if costs.shape == "anything" or not high:
        return " (any cost is plausible)"
    return f" (95% interval {f'up to {rounded(low)}, or ' if low else ''}{rounded(high)} and above)"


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
            percent(config.silent_rate),
            percent(config.admitted_rate),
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
    return Table("How they fail", [header[i] for i in kept], [[row[i] for i in kept] for row in rows])


def monthly(summary: Summary) -> Table:
    tasks = summary.user.tasks_per_month
    rows = [
        [one.label, number(one.hours_per_month, ",.1f"), dollars(one.usd_per_month)]
        for one in summary.configs
        if one.hours_per_month
    ]
    if tasks and rows:
        rows.append(["By hand", number(tasks * summary.by_hand_minutes / 60, ",.1f"), ""])
    return Table(f"A month of {tasks or 0:,g} tasks", ["Configuration", "Your hours", "Cost"], rows)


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
