"""A history as a page, JSON and two tables."""

from dataclasses import replace
from pathlib import Path

from harness.analysis.history.trends import History
from harness.formatting import count, dollars, number, percent
from harness.report.formats.terminal import console, plain, print_table, print_warnings
from harness.report.page.render import render_page
from harness.report.tables import Table
from harness.report.tables.results import assumptions
from harness.store import write_whole

ROWS_ON_A_TERMINAL = 20


def write_history(history: History, folder: Path) -> None:
    write_whole(folder / "history.json", history.model_dump_json(indent=1) + "\n")
    page = render_page(
        "history.html",
        history.simulated,
        headline=_headline(history),
        history=history.model_dump(mode="json"),
        tables=[_latest(history), _changes(history)],
        assumptions=assumptions(history.user),
    )
    write_whole(folder / "history.html", page)


def print_history(history: History) -> None:
    screen, changes = console(), _changes(history)
    print_table(screen, _latest(history))
    if changes.rows:
        print_table(screen, replace(changes, rows=changes.rows[:ROWS_ON_A_TERMINAL]))
    print_warnings(screen, history.warnings)
    screen.print(plain(_headline(history), "bold"), soft_wrap=True)


def _date(history: History, night: int) -> str:
    return f"{history.nights[night].started_at:%Y-%m-%d}"


def _headline(history: History) -> str:
    found = [change for change in history.changes if change.kind == "endpoint"]
    runs = f"{'Simulated: in' if history.simulated else 'In'} {count(len(history.nights), 'run')}"
    own = len({change.night for change in history.changes if change.kind == "config"})
    caveat = f" Figures are not compared across your {count(own, 'change')} of config." if own else ""
    if len(history.nights) < 2:
        return f"{runs}, there is nothing to compare yet."
    if not found:
        return f"{runs}, no change in an endpoint stands out from chance.{caveat}"
    nights = count(len({change.night for change in found}), "night")
    last = f"{found[-1].config}, on {_date(history, found[-1].night)}"
    return f"{runs}, an endpoint changed on {nights}: last {last}.{caveat}"


def _latest(history: History) -> Table:
    header = ["Configuration", "Last run", "Your minutes", "Solved", "Tokens/s", "Cost", "Requests served"]
    rows = [
        [
            *(trend.label, _date(history, point.night) + ("" if point.complete else " (partial)")),
            *(number(point.user_minutes), percent(point.solved_rate), number(point.tokens_per_second, ",.0f")),
            *(dollars(point.cost_usd), percent(point.availability)),
        ]
        for trend in history.configs
        for point in trend.points[-1:]
    ]
    return Table("The latest night", header, rows, (0, 1)).without_unknown_columns()


def _changes(history: History) -> Table:
    labels: dict[str | None, str] = {None: "all", **{trend.name: trend.label for trend in history.configs}}
    rows = [
        [
            _date(history, one.night),
            history.nights[one.night].folder,
            one.kind,
            labels.get(one.config, str(one.config)),
            one.text,
        ]
        for one in reversed(history.changes)
    ]
    return Table("What changed, latest first", ["Night", "Run", "What", "Configuration", "How"], rows, (0, 1, 2, 3, 4))
