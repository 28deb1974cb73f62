"""A history as a page, JSON and tables."""

from dataclasses import replace
from pathlib import Path
from urllib.parse import quote

from harness.analysis.history.events import Change
from harness.analysis.history.trends import History, Trend, Trouble
from harness.formatting import count, dollars, listed, number, percent
from harness.report.formats.terminal import console, plain, print_table, print_warnings
from harness.report.page.render import render_page
from harness.report.tables import Table
from harness.report.tables.results import assumptions
from harness.store import write_whole

ROWS_ON_A_TERMINAL = 20
NAMES_IN_A_HEADLINE = 3
_OUTAGES: dict[Trouble, str] = {
    "down": "Down now: {names}, with no request served {when}.",
    "mostly_down": "Mostly down now: {names}, with under half of the requests served {when}.",
    "no_result": "No result now: {names}, with an error in every episode {when}.",
}


def write_history(history: History, folder: Path) -> None:
    write_whole(folder / "history.json", history.model_dump_json(indent=1) + "\n")
    links = [night.report and quote(night.report) for night in history.nights]
    page = render_page(
        "history.html",
        history.simulated,
        outages=_outages(history),
        headline=_headline(history),
        history=history.model_dump(mode="json"),
        links=links,
        latest=(_latest(history), [links[trend.points[-1].night] for trend in _current(history)]),
        changes=(_changes(history), [links[change.night] for change in reversed(_current_changes(history))]),
        nights=(_nights(history), links[::-1]),
        assumptions=assumptions(history.user),
    )
    write_whole(folder / "history.html", page)


def print_history(history: History) -> None:
    screen, changes = console(), _changes(history)
    print_table(screen, _latest(history))
    if changes.rows:
        print_table(screen, replace(changes, rows=changes.rows[:ROWS_ON_A_TERMINAL]))
    print_warnings(screen, history.warnings)
    screen.print(plain(f"{_outages(history)} {_headline(history)}".strip(), "bold"), soft_wrap=True)


def _date(history: History, night: int) -> str:
    return f"{history.nights[night].started_at:%Y-%m-%d}"


def _current(history: History) -> list[Trend]:
    return [trend for trend in history.configs if not trend.dropped]


def _current_changes(history: History) -> list[Change]:
    names = {None, *(trend.name for trend in _current(history))}
    return [change for change in history.changes if change.config in names]


def _outages(history: History) -> str:
    """Empty if all is well on the latest night."""
    alike: dict[tuple[Trouble, int], list[str]] = {}
    for trend in history.configs:
        if trend.outage:
            alike.setdefault((trend.outage.kind, trend.outage.since), []).append(trend.label)
    sentences = []
    for (kind, since), labels in sorted(alike.items()):
        names = listed(labels) if len(labels) <= NAMES_IN_A_HEADLINE else count(len(labels), "configuration")
        when = f"{'on' if since == len(history.nights) - 1 else 'since'} {_date(history, since)}"
        sentences.append(_OUTAGES[kind].format(names=names, when=when))
    return " ".join(sentences)


def _headline(history: History) -> str:
    changes = _current_changes(history)
    found = [change for change in changes if change.kind == "endpoint"]
    runs = f"{'Simulated: in' if history.simulated else 'In'} {count(len(history.nights), 'run')}"
    own = len({change.night for change in changes if change.kind == "config"})
    caveat = f" Figures are not compared across your {count(own, 'change')} of config." if own else ""
    if len(history.nights) < 2:
        return f"{runs}, there is nothing to compare yet."
    if not found:
        return (
            f"{runs}, no {'other ' if _outages(history) else ''}change in an endpoint stands out from chance.{caveat}"
        )
    nights = count(len({change.night for change in found}), "night")
    last = f"{found[-1].config}, on {_date(history, found[-1].night)}"
    return f"{runs}, an endpoint changed on {nights}: last {last}.{caveat}"


def _latest(history: History) -> Table:
    header = ["Configuration", "Last run", "Your minutes", "Solved", "Tokens/s", "Cost", "Requests served"]
    rows = [
        [
            *(trend.label, _date(history, point.night) + _state(trend)),
            *(number(point.user_minutes), percent(point.solved_rate), number(point.tokens_per_second, ",.0f")),
            *(dollars(point.cost_usd), percent(point.availability)),
        ]
        for trend in _current(history)
        for point in trend.points[-1:]
    ]
    dropped = [trend.label for trend in history.configs if trend.dropped]
    notes = (f"Not run for over a week, and so left out: {listed(dropped)}.",) if dropped else ()
    return Table("The latest night", header, rows, (0, 1), notes).without_unknown_columns()


def _state(trend: Trend) -> str:
    if trend.outage:
        return f" ({trend.outage.kind.replace('_', ' ')})"
    return "" if trend.points[-1].complete else " (partial)"


def _changes(history: History) -> Table:
    labels: dict[str | None, str] = {None: "all", **{trend.name: trend.label for trend in history.configs}}
    rows = [
        [
            _date(history, one.night),
            history.nights[one.night].folder,
            "bad night" if one.one_night else one.kind,
            labels.get(one.config, str(one.config)),
            one.text.replace("`", "") if one.kind == "config" else one.text,
        ]
        for one in reversed(_current_changes(history))
    ]
    return Table("What changed, latest first", ["Night", "Run", "What", "Configuration", "How"], rows, (0, 1, 2, 3, 4))


def _nights(history: History) -> Table:
    rows = [[f"{night.started_at:%Y-%m-%d}", night.folder] for night in reversed(history.nights)]
    missing = sum(not night.report for night in history.nights)
    note = f"There is no report.html to link to in {count(missing, 'run')}. `breakeven report DIR` writes one."
    return Table("Every night", ["Night", "Run"], rows, (0, 1), (note,) if missing else ())
