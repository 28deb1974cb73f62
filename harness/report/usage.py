"""A team's own usage as a page, JSON and tables."""

from pathlib import Path

from harness.formatting import UNKNOWN, count, dollars, duration, number, percent
from harness.report.formats.terminal import console, plain, print_table, print_warnings
from harness.report.page.render import render_page
from harness.report.tables import Table
from harness.store import write_whole
from harness.usage.habits import MIN_DAYS, MIN_SAMPLE
from harness.usage.summary import Projection, UsageSummary, UsageTotals


def write_usage(summary: UsageSummary, folder: Path) -> None:
    write_whole(folder / "usage.json", summary.model_dump_json(indent=1) + "\n")
    page = render_page(
        "usage.html",
        simulated=False,
        summary=summary,
        headline=_headline(summary.total),
        tiles=_tiles(summary),
        duration=duration,
        work=_work(summary),
        projection=summary.projection and _projection(summary.projection),
        replies=_replies(summary),
        suggestions=_suggestions(summary),
    )
    write_whole(folder / "usage.html", page)


def print_usage(summary: UsageSummary) -> None:
    screen = console()
    cannot_show = Table("What logs cannot show", [], [], notes=tuple(summary.cannot_show))
    for table in (_work(summary), _replies(summary), _suggestions(summary), cannot_show):
        print_table(screen, table)
    if summary.projection:
        print_table(screen, _projection(summary.projection))
    print_warnings(screen, summary.warnings)
    screen.print(plain(_headline(summary.total), "bold"), soft_wrap=True)
    if summary.projection:
        screen.print(plain(summary.projection.text, "bold"), soft_wrap=True)


def _share(part: float, whole: float) -> str:
    return percent(part / whole) if whole else ""


def _headline(total: UsageTotals) -> str:
    if not total.wait_seconds:
        return "Nobody waited: these logs hold only headless sessions or sub-agents."
    return (
        f"People waited {duration(total.wait_seconds)} on {count(total.prompts, 'prompt')}, "
        f"and {_share(total.model_seconds, total.wait_seconds)} of that was generation."
    )


def _tiles(summary: UsageSummary) -> list[tuple[str, str, str]]:
    total = summary.total
    interrupted = f"{_share(total.interruptions, total.prompts)} of prompts" if total.prompts else ""
    return [
        ("Waited", duration(total.wait_seconds), f"in {count(summary.sessions, 'session')}"),
        ("Generation", duration(total.model_seconds), "the part that speed shortens"),
        ("Cost at API prices", dollars(total.cost_usd), f"{number(total.output_tokens, ',')} output tokens"),
        ("Interruptions", f"{total.interruptions:,}", interrupted),
    ]


def _work(summary: UsageSummary) -> Table:
    def cells(row: UsageTotals) -> list[str]:
        return [
            *(f"{row.prompts:,}", f"{row.interruptions:,}", duration(row.wait_seconds), duration(row.model_seconds)),
            *(number(row.input_tokens, ","), number(row.output_tokens, ","), dollars(row.cost_usd)),
        ]

    header = ["Agent", "Model", "Tier", "Prompts", "Interrupted", "Waited", "Generation"]
    rows = [[row.agent, row.model, row.tier or UNKNOWN, *cells(row)] for row in summary.rows]
    total, notes = summary.total, []
    if total.headless_prompts:
        notes.append(
            f"Headless sessions ran for {duration(total.headless_seconds)} on {count(total.headless_prompts, 'prompt')}"
            ". They are in the tokens and the cost, but are nobody's waiting."
        )
    return Table(
        "By agent, model and tier",
        [*header, "Input tokens", "Output tokens", "Cost"],
        [*rows, ["All", "", "", *cells(total)]] if rows[1:] else rows,
        (0, 1, 2),
        tuple(notes),
    )


def _projection(projection: Projection) -> Table:
    effects = (*projection.rows, *([projection.total] if projection.rows[1:] else ()), projection.priced)
    rows = [
        [
            *(effect.work, duration(effect.hours_saved * 3600), dollars(effect.extra_usd)),
            dollars(effect.break_even_hourly_rate_usd) if effect.hours_saved else "never",
        ]
        for effect in (*effects, projection.already_fast)
        if effect
    ]
    note = (
        "Not measured: it assumes the same tokens and the same quality, and that all generation speeds up, time to "
        "first token included. Headless sessions stay as they are. If people lose only half of a wait, double the rate."
    )
    return Table("Projection", ["Work", "Time saved", "Extra cost", "Pays above, an hour"], rows, notes=(note,))


def _replies(summary: UsageSummary) -> Table:
    rows = [
        [
            *(one.after, f"{one.replies:,}", duration(one.median_seconds)),
            *(percent(one.within_a_minute), percent(one.over_half_an_hour)),
        ]
        for one in summary.replies
        if one.median_seconds is not None
    ]
    note = "From the end of a turn to the next prompt of its session." if rows else "No prompt followed an answer."
    header = ["After", "Replies", "Median", "Within a minute", "Over half an hour"]
    return Table("How soon people reply", header, rows, notes=(note,))


def _suggestions(summary: UsageSummary) -> Table:
    rows = [[one.key, f"{one.value:g}", one.reason] for one in summary.suggestions]
    none = f"None: they need {MIN_SAMPLE} replies to short waits, or {MIN_SAMPLE} sessions over {MIN_DAYS} days."
    return Table("Suggested [user] values", ["Key", "Value", "From"], rows, (0, 2), () if rows else (none,))
