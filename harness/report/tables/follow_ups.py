"""What follow-ups recovered, and what they cost. A run that had none has neither table."""

from harness.analysis import ConfigSummary, Summary
from harness.formatting import count, number, percent, span
from harness.report.tables import Table


def mistakes(summary: Summary) -> Table:
    header = [
        *("Configuration", "First try", "In the end", "Follow-ups a task", "A mistake, min"),
        *("Quicker to take over", "Saves, min", "95% interval"),
    ]
    rows = [
        [
            config.label,
            percent(config.first_try_rate),
            percent(config.solved_rate),
            number(config.follow_ups, ".2f"),
            "none made" if config.mistake_minutes is None else number(config.mistake_minutes),
            *_take_over(config),
        ]
        for config in summary.configs
        if config.attempts
    ]
    user = summary.user
    note = (
        "A mistake is what a task costs beyond a first-try success when its first attempt fails. The recoveries and "
        f"waits are {'given' if summary.basis == 'whatif' else 'from the run'}; it is assumed that a follow-up takes "
        f"{user.follow_up_minutes:g} min to write, and another review {user.rereview_share:.0%} of the time by hand."
    )
    if any(config.take_over and config.take_over.after is not None for config in summary.configs):
        note += " A saving is for one task, over giving every follow-up"
        note += "." if summary.basis == "whatif" else ", and is cross-validated over tasks."
    return Table("What a mistake costs", header, rows, (0, 5), (note,) if rows else ())


def _take_over(config: ConfigSummary) -> list[str]:
    if not config.take_over:
        return ["", "", ""]
    after, saving = config.take_over.after, config.take_over.saving_minutes
    if after is None:
        return [f"not within {count(len(config.attempts) - 1, 'follow-up')}", "", ""]
    when = f"after {count(after, 'follow-up')}" if after else "at once"
    if saving.low is None:
        return [when, number(saving.value, ".2f"), ""]
    when += "" if saving.low > 0 else " (unclear)"
    return [when, number(saving.value, ".2f"), span(saving.low, saving.high, ".2f")]


def attempts(summary: Summary) -> Table:
    header = ["Configuration", "Attempt", "Solved", "Your minutes so far", "If you then take over"]
    rows = [
        [config.label, str(at), percent(one.solved_rate), number(one.minutes_so_far), number(one.user_minutes)]
        for config in summary.configs
        for at, one in enumerate(config.attempts, 1)
    ]
    is_pooled = rows and any(pair.pooled for pair in summary.comparisons)
    notes = ("Each has its own outcomes here, even where the ranking pools them.",) if is_pooled else ()
    return Table("After each attempt, averaged over all tasks", header, rows, notes=notes)
