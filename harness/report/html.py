"""report.html: one file that needs no network."""

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from harness.analysis import Summary
from harness.report import tables
from harness.report.sections import sections
from harness.text import printable


def _finalize(value: object) -> object:
    return printable(value) if isinstance(value, str) and not isinstance(value, Markup) else value


def templates() -> Environment:
    return Environment(
        loader=PackageLoader("harness.report"), autoescape=True, undefined=StrictUndefined, finalize=_finalize
    )


def render_html(summary: Summary) -> str:
    longest = max(summary.by_hand_minutes, *(config.user_minutes or 0 for config in summary.configs))
    return (
        templates()
        .get_template("report.html")
        .render(summary=summary, sections=sections(summary), tables=tables, longest=longest)
    )
