"""A load test as a table, JSON and a chart."""

import html
from itertools import groupby
from pathlib import Path

from plotly.offline import get_plotlyjs

from harness.analysis.speed import Level, Percentiles, SpeedSummary
from harness.report.html import templates
from harness.report.tables import UNKNOWN, Table, dollars, number
from harness.report.terminal import console, print_table, print_warnings
from harness.store import write_whole

_SYMBOLS = ("circle", "square", "diamond", "triangle-up", "x", "star")
_DASHES = ("solid", "dash", "dot", "dashdot")
_COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9")


def _curves(summary: SpeedSummary) -> list[list[Level]]:
    levels = sorted(summary.levels, key=lambda level: (level.config, level.prompt_tokens, level.concurrency))
    return [list(curve) for _, curve in groupby(levels, lambda level: (level.config, level.prompt_tokens))]


def _title(curve: list[Level]) -> str:
    return f"{curve[0].label}, {curve[0].prompt_tokens:,}-token prompt"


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
                ]
                for level in curve
            ],
            words=(),
        )
        for curve in _curves(summary)
    ]


def _traces(summary: SpeedSummary) -> list[dict[str, object]]:
    names, prompts = (
        sorted({level.config for level in summary.levels}),
        sorted({level.prompt_tokens for level in summary.levels}),
    )
    traces: list[dict[str, object]] = []
    for curve in _curves(summary):
        style, dash = names.index(curve[0].config) % len(_COLOURS), prompts.index(curve[0].prompt_tokens) % len(_DASHES)
        traces.append(
            {
                "name": html.escape(_title(curve), quote=False),  # Plotly reads tags in names
                "x": [level.total_tokens_per_second for level in curve],
                "y": [level.tokens_per_second and level.tokens_per_second.p50 for level in curve],
                "text": [level.concurrency for level in curve],
                "mode": "lines+markers+text",
                "textposition": "bottom left" if dash % 2 else "top right",
                "cliponaxis": False,
                "line": {"color": _COLOURS[style], "dash": _DASHES[dash]},
                "marker": {"symbol": _SYMBOLS[style], "size": 9},
            }
        )
    return traces


def report_speed(summary: SpeedSummary, folder: Path) -> None:
    tables = _tables(summary)
    write_whole(folder / "speed.json", summary.model_dump_json(indent=2) + "\n")
    page = templates().get_template("speed.html")
    write_whole(
        folder / "speed.html",
        page.render(summary=summary, tables=tables, traces=_traces(summary), plotly=get_plotlyjs()),
    )
    for table in tables:
        print_table(console(), table)
    print_warnings(console(), summary.warnings)
