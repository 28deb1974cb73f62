"""A gate's result for a terminal, a pull-request comment and a CI system's test view."""

import math
from dataclasses import replace
from pathlib import Path
from xml.etree.ElementTree import Element, SubElement

from harness.analysis import Summary
from harness.analysis.gate.baseline import OVERLAP_RULE
from harness.analysis.gate.rules import GateResult
from harness.analysis.gate.significance import Check
from harness.formatting import count, dollars
from harness.report.formats.junit import document
from harness.report.formats.markdown import escape, render_table
from harness.report.formats.terminal import console, plain, print_table, print_warnings
from harness.report.tables import Table
from harness.report.tables.results import assumptions, endpoints, ranking
from harness.store import write_whole
from harness.text import excerpt, printable

MAX_ROWS = 40
"""Of any list in summary.md, which must fit in a comment of 65,536 characters."""
DOUBTS_IN_TITLE = 2
_ORDER = ("fail", "inconclusive", "pass")


def write_gate(result: GateResult, summary: Summary, folder: Path) -> None:
    write_whole(folder / "gate.json", result.model_dump_json(indent=2) + "\n")
    write_whole(folder / "junit.xml", _junit(result, summary))
    write_whole(folder / "summary.md", _markdown(result, _worst_first(result), summary))


def print_gate(result: GateResult, summary: Summary) -> None:
    screen = console()
    print_table(screen, replace(_table(_worst_first(result), summary), notes=tuple(result.notes)))
    print_warnings(screen, summary.warnings)
    screen.print(plain(_headline(result), "bold"), soft_wrap=True)


def _worst_first(result: GateResult) -> list[Check]:
    return sorted(result.checks, key=lambda check: (_ORDER.index(check.status), not _is_near_miss(check)))


def _is_near_miss(check: Check) -> bool:
    """Worse by enough to show in its figures. Where load is allowed for, that takes a hundredth."""
    if check.status != "pass" or check.worse_by is None or check.value is None or check.limit is None:
        return False
    least = check.limit / 100 if check.tolerated else 0
    return check.worse_by.value > least and _amount(check, check.value) != _amount(check, check.limit)


def _result(check: Check) -> str:
    return "pass, though worse" if _is_near_miss(check) else "pass" if check.status == "pass" else check.status.upper()


def _headline(result: GateResult) -> str:
    misses = sum(map(_is_near_miss, result.checks))
    caveat = f" But {count(misses, 'check')} came out worse, within chance or what load explains." if misses else ""
    some = f"{sum(check.status == result.status for check in result.checks)} of {count(len(result.checks), 'check')}"
    sentence = {
        "pass": f"The gate passed: nothing is clearly worse than it should be.{caveat}",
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
        case "wait_seconds":
            return f"{value:,.1f} s"
        case "tokens_per_second":
            return f"{value:,.1f} tokens/s"
        case "cost_usd":
            return f"${value:.3g}"
    return f"{100 * min(max(value, -1), 1):.1f}{' points' if is_gap else '%'}"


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
    # A check can fail on its wait or its mistakes alone. The interval of their sum is then not the evidence.
    failed_on_a_part = check.status == "fail" and gap.low is not None and gap.low < 0
    interval = f" (95% interval {' to '.join(ends)})" if ends and not failed_on_a_part else ""
    load = f", of which load could explain {_amount(check, check.tolerated, is_gap=True)}" if check.tolerated else ""
    return f"{check.reason} The gap is {_amount(check, gap.value, is_gap=True)}{interval}{load}."


def _table(checks: list[Check], summary: Summary) -> Table:
    def figures(check: Check) -> list[str]:
        if check.value is None or check.limit is None or not check.metric:
            return ["", "", ""]
        return [_amount(check, check.value), _amount(check, check.limit), str(check.tasks)]

    rows = [
        [
            _result(check),
            _name(check, summary),
            *figures(check),
            _explanation(check),
        ]
        for check in checks
    ]
    header = ["Result", "Check", "Now", "Against", "Tasks", "How sure"]
    return Table("Checks", header, rows, (0, 1, 5)).without_unknown_columns()


def _not_ruled_out(checks: list[Check], summary: Summary) -> str:
    """For the title, since a green check alone reads as approval. Tasks left out come first, then the most minutes."""
    if any(check.status == "fail" for check in checks):
        return ""
    left_out = max(((one.tasks or 0) - int(one.value or 0) for one in checks if one.rule == OVERLAP_RULE), default=0)
    doubts = [(math.inf, f"anything on {count(left_out, 'task')} that could not be compared")] if left_out else []
    for check in checks:
        gap = check.worse_by
        if gap is None:
            continue
        if gap.high is None:
            doubts.append((0.0, f"any gap ({_name(check, summary)})"))
        elif gap.high > 0:
            is_minutes = check.metric == "user_minutes"
            weight = gap.high if is_minutes else 0 if gap.value > (check.tolerated or 0) else -1
            doubts.append((weight, f"{_amount(check, gap.high, is_gap=True)} worse ({_name(check, summary)})"))
    doubts.sort(key=lambda doubt: -doubt[0])
    shown = [text for _, text in doubts[:DOUBTS_IN_TITLE]]
    if len(doubts) > len(shown):
        shown.append(f"and {len(doubts) - len(shown)} more")
    return f". Not ruled out: {'; '.join(shown)}" if shown else ""


def _markdown(result: GateResult, checks: list[Check], summary: Summary) -> str:
    """What needs a reader's eye, then the recommendation and the ranking, and the rest folded away."""
    notable = [check for check in checks[:MAX_ROWS] if _result(check) != "pass"]
    clean, left_out = checks[len(notable) : MAX_ROWS], len(checks) - MAX_ROWS
    costs = [config.spent_usd for config in summary.configs if config.spent_usd is not None]
    folded = [
        render_table(_table(clean, summary)) if clean else "",
        f"junit.xml has {count(left_out, 'more check')}." if left_out > 0 else "",
        *map(render_table, [endpoints(summary).without_unknown_columns()] if endpoints(summary).rows else []),
        escape(assumptions(summary.user)),
    ]
    blocks = [
        f"## breakeven gate: {result.status}{escape(_not_ruled_out(checks, summary))}",
        f"**{escape(_headline(result))}**",
        render_table(_table(notable, summary)) if notable else "",
        escape(summary.recommendation.text) if summary.recommendation else "",
        render_table(ranking(summary).without_unknown_columns()) if summary.tasks else "",
        "\n".join(f"- {escape(excerpt(line))}" for line in [*result.notes, *summary.warnings][:MAX_ROWS]),
        escape(f"The run's known costs come to {dollars(sum(costs))}{', simulated' if summary.simulated else ''}.")
        if costs
        else "",
        "<details><summary>The checks that passed, and what they could have missed</summary>",
        *folded,
        "</details>",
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
