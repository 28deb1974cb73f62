"""What the terminal and summary.md show: all of a summary, or what fits on one screen."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

from harness.analysis import Summary
from harness.formatting import count
from harness.report.tables import Table, results
from harness.report.tables.sections import sections, shown

MAX_LINES = 28
"""Of 30. The others are for the report's path or link."""
MOST_ROWS, LEAST_ROWS = 10, 3


@dataclass(frozen=True)
class Brief:
    paragraphs: list[str]
    """The first is the answer."""
    tables: list[Table]
    warnings: list[str]
    footer: str


def _opening(summary: Summary) -> list[str]:
    return [part.text for part in summary.recommendation.parts] if summary.recommendation else [summary.verdict]


def whole(summary: Summary) -> Brief:
    verdict = [summary.verdict] if summary.recommendation else []
    footer = results.assumptions(summary.user) if summary.tasks else ""
    return Brief([*_opening(summary), *verdict], sections(summary), summary.warnings, _credited(summary, footer))


def fitted(summary: Summary, render: Callable[[Brief], str]) -> Brief:
    """The longest that `render` writes in MAX_LINES. The recommendation is never cut."""
    for brief in _ever_shorter(summary):
        if len(render(brief).splitlines()) <= MAX_LINES:
            break
    return brief


def _ever_shorter(summary: Summary) -> Iterator[Brief]:
    ranking = shown([results.ranking(summary) if summary.tasks else results.unranked(summary)])
    warnings = min(len(summary.warnings), MAX_LINES)
    sizes = [(rows, warnings) for rows in range(MOST_ROWS, LEAST_ROWS, -1)]
    for rows, kept in [*sizes, *((LEAST_ROWS, kept) for kept in range(warnings, -1, -1))]:
        yield _brief(summary, [_top(summary, table, rows) for table in ranking], kept)
    yield _brief(summary, [], 0)


def _brief(summary: Summary, tables: list[Table], warnings: int) -> Brief:
    left_out = len(summary.warnings) - warnings
    rest = f"{count(left_out, 'more warning' if warnings else 'warning')}, " if left_out else ""
    footer = f"Your time counts waiting, reviewing and fixing. --full adds {rest}every comparison and the assumptions."
    return Brief(_opening(summary), tables, summary.warnings[:warnings], _credited(summary, footer))


def _top(summary: Summary, ranking: Table, most: int) -> Table:
    """The first rows, with those of the recommended configuration and of working by hand wherever they stand."""
    if not summary.tasks:
        more = f"; {most} of {len(ranking.rows)}" if len(ranking.rows) > most else ""
        return replace(ranking, title=ranking.title + more, rows=ranking.rows[:most])
    chosen, order = summary.recommendation and summary.recommendation.config, results.with_by_hand(summary)
    kept = [at for at, config in enumerate(order) if at < most or config is None or config.name == chosen]
    left_out = len(order) - len(kept)
    title = ranking.title + (f"; {len(kept) - 1} of {len(order) - 1} configurations" if left_out else "")
    return replace(ranking, title=title, rows=[ranking.rows[at] for at in kept])


def _credited(summary: Summary, footer: str) -> str:
    return f"{footer} Results: {summary.credit}" if summary.credit else footer
