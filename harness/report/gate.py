"""A gate's result for a terminal, a pull-request comment and a CI system's test view."""

from pathlib import Path
from xml.etree.ElementTree import Element, SubElement

from harness.analysis import Summary
from harness.analysis.checks import Check
from harness.analysis.gate import GateResult
from harness.report.junit import document
from harness.report.markdown import escape, render_table
from harness.report.tables import Table, assumptions, ranking
from harness.report.terminal import console, plain, print_table, print_warnings
from harness.store import write_whole
from harness.text import count, excerpt, printable

MAX_ROWS = 40
"""Of any list in summary.md, which must fit in a comment of 65,536 characters."""
_ORDER = ("fail", "inconclusive", "pass")


def report_gate(result: GateResult, summary: Summary, folder: Path) -> None:
    checks = sorted(result.checks, key=lambda check: _ORDER.index(check.status))
    write_whole(folder / "gate.json", result.model_dump_json(indent=2) + "\n")
    write_whole(folder / "junit.xml", _junit(result, summary))
    write_whole(folder / "summary.md", _markdown(result, checks, summary))
    screen = console()
    print_table(screen, _table(result, checks, summary))
    print_warnings(screen, summary.warnings)
    screen.print(plain(_headline(result), "bold"), soft_wrap=True)


def _headline(result: GateResult) -> str:
    some = f"{sum(check.status == result.status for check in result.checks)} of {count(len(result.checks), 'check')}"
    sentence = {
        "pass": "The gate passed: nothing is clearly worse than it should be.",
        "fail": f"The gate failed, on {some}.",
        "inconclusive": f"The gate is inconclusive, on {some}. That is no pass.",
    }[result.status]
    return f"Simulated: t{sentence[1:]}" if result.simulated else sentence


def _name(check: Check, summary: Summary) -> str:
    labels = {config.name: config.label for config in summary.configs}
    return f"{labels.get(check.config, check.config)}: {check.rule}" if check.config else check.rule


def _amount(check: Check, value: float, is_gap: bool = False) -> str:
    match check.metric:
        case "user_minutes":
            return f"{value:.2f} min" if is_gap else f"{value:.1f} min"
        case "tokens_per_second":
            return f"{value:,.1f} tokens/s"
        case "cost_usd":
            return f"${value:.3g}"
    return f"{100 * value:.1f}{' points' if is_gap else '%'}"


def _explanation(check: Check) -> str:
    if check.worse_by is None:
        return check.reason
    if check.status == "pass" and check.could_miss is None:
        return "On one task, any drop could have been missed."
    if check.status == "pass":
        failures = (
            f", as much as {check.could_miss_failures:.0f} more failures in 100" if check.could_miss_failures else ""
        )
        worse = _amount(check, check.could_miss or 0, is_gap=True)
        return f"It could be up to {worse} worse{failures}." if check.could_miss else "It is clearly no worse."
    gap = check.worse_by
    ends = [_amount(check, end, is_gap=True) for end in (gap.low, gap.high) if end is not None]
    interval = f" (95% interval {' to '.join(ends)})" if ends else ""
    load = f", of which load could explain {_amount(check, check.tolerated, is_gap=True)}" if check.tolerated else ""
    return f"{check.reason} The gap is {_amount(check, gap.value, is_gap=True)}{interval}{load}."


def _table(result: GateResult, checks: list[Check], summary: Summary) -> Table:
    def figures(check: Check) -> list[str]:
        if check.value is None or check.limit is None or not check.metric:
            return ["", "", ""]
        return [_amount(check, check.value), _amount(check, check.limit), str(check.tasks)]

    rows = [
        [
            check.status if check.status == "pass" else check.status.upper(),
            _name(check, summary),
            *figures(check),
            _explanation(check),
        ]
        for check in checks
    ]
    header = ["Result", "Check", "Now", "Against", "Tasks", "How sure"]
    return Table("Checks", header, rows, (0, 1, 5), tuple(result.notes[:MAX_ROWS])).without_unknown_columns()


def _markdown(result: GateResult, checks: list[Check], summary: Summary) -> str:
    left_out = len(checks) - MAX_ROWS
    blocks = [
        f"## breakeven gate: {result.status}",
        f"**{escape(_headline(result))}**",
        render_table(_table(result, checks[:MAX_ROWS], summary)),
        f"junit.xml has {count(left_out, 'more check')}." if left_out > 0 else "",
        "\n".join(f"- {escape(excerpt(warning))}" for warning in summary.warnings[:MAX_ROWS]),
        *([render_table(ranking(summary).without_unknown_columns()), escape(summary.verdict)] if summary.tasks else []),
        escape(assumptions(summary.user)),
    ]
    return "\n\n".join(filter(None, blocks)) + "\n"


def _junit(result: GateResult, summary: Summary) -> str:
    """A regression is a failure, and too little data is an error."""
    cases = []
    for check in result.checks:
        cases.append(Element("testcase", classname="breakeven.gate", name=printable(_name(check, summary))))
        if tag := {"fail": "failure", "inconclusive": "error"}.get(check.status):
            SubElement(cases[-1], tag, message=printable(_explanation(check)))
        else:
            SubElement(cases[-1], "system-out").text = _explanation(check)
    return document(cases, [_headline(result), *result.notes, *summary.warnings])
