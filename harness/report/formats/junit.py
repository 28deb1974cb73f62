"""junit.xml: a case for each configuration, which is an error if its measurement is incomplete."""

from xml.etree.ElementTree import Element, SubElement, indent, tostring

from harness.analysis import Summary
from harness.formatting import count, number, percent
from harness.text import printable


def render_junit(summary: Summary) -> str:
    cases = []
    for config in summary.configs:
        cases.append(case := Element("testcase", classname="breakeven.measured", name=printable(config.label)))
        if config.errors or config.not_run:
            message = f"{count(config.errors, 'error')}, {count(config.not_run, 'episode')} not run"
            SubElement(case, "error", message=message).text = printable(config.last_error or "")
        figures = f"user minutes: {number(config.user_minutes)}; solved: {percent(config.solved_rate)}"
        SubElement(case, "system-out").text = figures
    advice = [summary.recommendation.text] if summary.recommendation else []
    return document(cases, [*advice, summary.verdict, *summary.warnings])


def document(cases: list[Element], lines: list[str]) -> str:
    root = Element("testsuites")
    counts = {f"{tag}s": str(sum(case.find(tag) is not None for case in cases)) for tag in ("failure", "error")}
    suite = SubElement(root, "testsuite", {"name": "breakeven", "tests": str(len(cases)), **counts})
    suite.extend(cases)
    SubElement(suite, "system-out").text = printable("\n".join(lines))
    indent(root)
    return f'<?xml version="1.0" encoding="utf-8"?>\n{tostring(root, encoding="unicode")}\n'
