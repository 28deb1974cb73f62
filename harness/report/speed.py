"""A load test as tables, JSON and charts."""

from itertools import groupby
from pathlib import Path

from harness.analysis.knee import curve_title
from harness.analysis.speed import Level, SpeedSummary
from harness.analysis.summary import Percentiles
from harness.formatting import UNKNOWN, dollars, number
from harness.report.formats.terminal import console, plain, print_table, print_warnings
from harness.report.page.render import render_page
from harness.report.tables import Table
from harness.store import write_whole


def _curves(summary: SpeedSummary) -> list[list[Level]]:
    levels = sorted(summary.levels, key=lambda level: (level.config, level.prompt_tokens, level.concurrency))
    return [list(curve) for _, curve in groupby(levels, lambda level: (level.config, level.prompt_tokens))]


def _title(curve: list[Level]) -> str:
    return curve_title(curve[0].label, curve[0].prompt_tokens)


def _cells(spread: Percentiles | None, names: tuple[str, ...], spec: str) -> list[str]:
    return [number(getattr(spread, name), spec) if spread else UNKNOWN for name in names]


def _tables(summary: SpeedSummary) -> list[Table]:
    header = [
        "Users",
        "TTFT p50",
        "TTFT p90",
        "TTFT p99",
        "Tokens/s p50",
        "Tokens/s p10",
        "Total tokens/s",
        "Errors",
        "Cost",
        "Lagged",
    ]
    return [
        Table(
            _title(curve),
            header,
            [
                [
                    *(str(level.concurrency), *_cells(level.ttft_seconds, ("p50", "p90", "p99"), ".3f")),
                    *_cells(level.tokens_per_second, ("p50", "p10"), ",.1f"),
                    number(level.total_tokens_per_second, ",.0f"),
                    *(f"{level.errors}/{level.requests}", dollars(level.cost_usd)),
                    "yes" if level.client_bound else "",
                ]
                for level in curve
            ],
            words=(),
        ).without_unknown_columns()
        for curve in _curves(summary)
    ]


def _headline(summary: SpeedSummary) -> str:
    knees = [curve.knee for curve in summary.curves if curve.knee]
    if not knees:
        return "No knee was found"
    first = min(knees, key=lambda knee: knee.at_users)
    which = "The knee" if len(summary.curves) == 1 else "The earliest knee"
    return f"{which} is between {first.above_users} and {first.at_users} users"


def write_speed(summary: SpeedSummary, folder: Path) -> None:
    write_whole(folder / "speed.json", summary.model_dump_json(indent=2) + "\n")
    curves = [
        {
            "name": _title(levels),
            "knee": curve.knee and curve.knee.at_users,
            "levels": [one.model_dump() for one in levels],
        }
        for levels, curve in zip(_curves(summary), summary.curves, strict=True)
    ]
    simulated = any(level.simulated for level in summary.levels)
    page = render_page(
        "speed.html", simulated, summary=summary, headline=_headline(summary), tables=_tables(summary), curves=curves
    )
    write_whole(folder / "speed.html", page)


def print_speed(summary: SpeedSummary) -> None:
    for table in _tables(summary):
        print_table(console(), table)
    print_warnings(console(), summary.warnings)
    for curve in summary.curves:
        console().print(plain(curve.text, "bold"), soft_wrap=True)
