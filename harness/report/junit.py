"""junit.xml: a case for each configuration, which fails to pass only where its measurement is incomplete."""

from xml.etree.ElementTree import Element, SubElement, indent, tostring

from harness.analysis import Summary
from harness.report.tables import number, percent
from harness.text import count, printable


def render_junit(summary: Summary) -> str:
    root = Element("testsuites")
    suite = SubElement(root, "testsuite", name="breakeven", tests=str(len(summary.configs)), failures="0")
    suite.set("errors", str(sum(1 for config in summary.configs if config.errors or config.not_run)))
    for config in summary.configs:
        case = SubElement(suite, "testcase", classname="breakeven.measured", name=printable(config.label))
        if config.errors or config.not_run:
            message = f"{count(config.errors, 'error')}, {count(config.not_run, 'episode')} not run"
            SubElement(case, "error", message=message).text = printable(config.last_error or "")
        figures = f"user minutes: {number(config.user_minutes)}; solved: {percent(config.solved_rate)}"
        SubElement(case, "system-out").text = figures
    SubElement(suite, "system-out").text = printable("\n".join([summary.verdict, *summary.warnings]))
    indent(root)
    return f'<?xml version="1.0" encoding="utf-8"?>\n{tostring(root, encoding="unicode")}\n'
