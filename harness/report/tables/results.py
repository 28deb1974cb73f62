"""The main tables: the ranking, the differences between pairs, and how the endpoints did."""

from harness.analysis import Comparison, ConfigSummary, Summary
from harness.config import User
from harness.formatting import count, dollars, number, percent, span
from harness.report.tables import Table


def with_by_hand(summary: Summary) -> list[ConfigSummary | None]:
    """The configurations in order, with None where working by hand would rank."""
    quicker = sum(
        1 for config in summary.configs if config.rank and (config.ranked_minutes or 0) < summary.by_hand_minutes
    )
    return [*summary.configs[:quicker], None, *summary.configs[quicker:]]


def ranking(summary: Summary) -> Table:
    with_money = summary.counts_money
    header = ["#", "Configuration", "Your minutes", "95% interval", "Wait, min", "Solved", "Cost"]
    rows = []
    for config in with_by_hand(summary):
        if config is None:
            row = ["", "By hand", number(summary.by_hand_minutes), "", "", "", "", number(summary.by_hand_minutes)]
        elif config.rank is None:
            row = ["", config.label, _unranked(config), "", "", "", "", ""]
        else:
            row = [str(config.rank), config.label, number(config.user_minutes), span(config.low, config.high)]
            row += [number(config.wait_minutes, ".2f"), percent(config.solved_rate), dollars(config.cost_usd)]
            row += [number(config.ranked_minutes)]
        rows.append(row if with_money else row[:-1])
    title = "Your time and money for one task"
    title += "" if summary.basis == "whatif" else f", averaged over {count(summary.tasks, 'task')}"
    title += {"projection": " (a projection)", "whatif": " (what if)"}.get(summary.basis, "")
    return Table(title, [*header, "With money"] if with_money else header, rows, words=(1,))


def _unranked(config: ConfigSummary) -> str:
    if config.dropped_after:
        return f"dropped after {count(config.dropped_after, 'task')}"
    return f"incomplete: {count(config.tasks, 'task')}" if config.tasks else "not ranked"


def unranked(summary: Summary) -> Table:
    rows = [
        [one.label, f"{one.tasks:,}", percent(one.solved_rate), number(one.wait_minutes, ".2f"), dollars(one.cost_usd)]
        for one in summary.configs
        if one.tasks and not one.rank
    ]
    title = "Not ranked: each on its own tasks, so the rows cannot be compared"
    return Table(title, ["Configuration", "Tasks", "Solved", "Wait, min", "Cost"], rows)


def endpoints(summary: Summary) -> Table:
    header = [
        "Configuration",
        "Tokens/s",
        "Rated turns",
        "TTFT, s",
        "Valid calls",
        "Requests served",
        "Cost a solve",
    ]
    rows = [
        [
            config.label,
            number(config.tokens_per_second, ",.0f" if (config.tokens_per_second or 0) >= 10 else ".1f"),
            percent(config.rated_turn_share),
            number(config.ttft_seconds, ".2f"),
            _valid_calls(config),
            percent(config.availability),
            dollars(config.cost_per_solved_usd) if config.solved_rate and config.rank else "n/a",
        ]
        for config in summary.configs
        if config.availability is not None
    ]
    agents = [f"{config.label}: {config.agent_label}" for config in summary.configs if config.availability]
    note = f"Each agent has its own tools, so compare valid calls only within one agent. {'; '.join(agents)}."
    return Table("How the endpoints did", header, rows, notes=(note,) if summary.agents_differ else ())


def _valid_calls(config: ConfigSummary) -> str:
    share = config.judged_call_share
    if share is None or share == 1:
        return percent(config.valid_call_rate)
    return f"{percent(config.valid_call_rate)} of the {percent(share)} judged" if share else "none judged"


def waits(summary: Summary) -> Table:
    header = ["Configuration", "Model, s", "Tools, s", "Tools' share", "Of tools, waiting for a core, s"]
    rows = [
        [
            config.label,
            number(config.model_seconds, ",.1f"),
            number(config.tool_seconds, ",.1f"),
            percent(config.tool_seconds / wait),
            number(config.contention_seconds, ",.1f"),
        ]
        for config in summary.configs
        if config.model_seconds is not None and config.tool_seconds is not None
        if (wait := config.model_seconds + config.tool_seconds)
    ]
    return Table("One task's wait, unscaled; a faster endpoint shortens only the model's part", header, rows)


def comparisons(summary: Summary) -> Table:
    header = ["Pair", "Tasks", "Minutes", "95% interval", "Waiting", "Mistakes", "Money", "Verdict"]
    with_money = summary.counts_money or any(pair.money_minutes for pair in summary.comparisons)
    tasks_differ = any(pair.tasks != summary.tasks for pair in summary.comparisons)
    rows = [
        [
            pair_label(summary, pair),
            str(pair.tasks) if tasks_differ else "",
            number(pair.delta_minutes, "+.2f"),
            span(pair.low, pair.high, "+.2f"),
            number(_extra_waiting(summary, pair), "+.2f"),
            number(pair.mistakes.value, "+.2f"),
            number(pair.money_minutes, "+z.2f") if with_money else "",
            f"{pair.verdict}*" if pair.pooled else pair.verdict,
        ]
        for pair in summary.comparisons
    ]
    notes = [
        f"* If quality is equal. Without that assumption, {pair.config} - {pair.against} is "
        f"{pair.unpooled.value:+.2f} ({span(pair.unpooled.low, pair.unpooled.high, '+.2f')})."
        for pair in summary.comparisons
        if pair.unpooled
    ]
    return Table("Differences for one task; below zero favours the first", header, rows, (0, 7), tuple(notes))


def _extra_waiting(summary: Summary, pair: Comparison) -> float | None:
    is_untimed = any(summary.config(name).wait_minutes is None for name in (pair.config, pair.against))
    return None if is_untimed and not pair.waiting.value else pair.waiting.value


def pair_label(summary: Summary, pair: Comparison) -> str:
    first, second = summary.config(pair.config), summary.config(pair.against)
    return f"{first.name if second.simulated and first.simulated else first.label} - {second.label}"


def assumptions(user: User) -> str:
    return (
        f"Your minutes rest on assumptions, set under [user]: prompting takes {user.prompt_minutes:g} min, you lose "
        f"{user.attention:.0%} of each wait, a review takes {user.review_share:.0%} of the time by hand, and fixing "
        f"a failure {user.fix_share:.0%}."
    )
