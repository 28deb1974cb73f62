"""summary.md."""

import re

from harness.analysis import Summary
from harness.report.brief import Brief, fitted, whole
from harness.report.tables import Table
from harness.text import printable


def escape(text: str) -> str:
    """Stays plain text on GitHub and GitLab: no markup, table break, link or mention."""
    line = re.sub(r"[\\`*_\[\]|~$!#]", r"\\\g<0>", " ".join(printable(text).split()))
    line = line.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
    line = re.sub(r"^(\d*)([-+.)])(?= )", r"\1\\\2", line)
    line = re.sub(r"^::", r":\\:", line)  # a job may print the file into its log
    return re.sub(r"@|:(?=//)|(?<=www)\.", r"\g<0>&#8203;", line)


def render_table(table: Table) -> str:
    rule = [":--" if index in table.words else "--:" for index in range(len(table.header))]
    rows = [map(escape, table.header), rule, *(map(escape, row) for row in table.rows)]
    grid = "\n".join(f"| {' | '.join(row)} |" for row in rows)
    blocks = [f"### {escape(table.title)}"]
    if table.rows:
        blocks.append(grid)
    return "\n\n".join([*blocks, *map(escape, table.notes)])


def render_markdown(summary: Summary, full: bool = False) -> str:
    return _render(whole(summary) if full else fitted(summary, _render))


def _render(brief: Brief) -> str:
    answer, *reasons = map(escape, brief.paragraphs)
    blocks = [
        "## breakeven",
        f"**{answer}**",
        "\n".join(f"- {reason}" for reason in reasons),
        *map(render_table, brief.tables),
        "\n".join(f"- Warning: {escape(warning)}" for warning in brief.warnings),
        escape(brief.footer),
    ]
    return "\n\n".join(filter(None, blocks)) + "\n"
