"""What a report shows, in order, in every format."""

from harness.analysis import Summary
from harness.report.tables import Table, decision, results


def sections(summary: Summary) -> list[Table]:
    """A section with nothing in it is left out."""
    if not summary.tasks:
        return []
    shown = [
        results.ranking(summary),
        results.comparisons(summary),
        Table("Break-even points", [], [], notes=tuple(decision.break_evens(summary))),
        decision.sensitivity(summary),
        decision.monthly(summary),
        results.endpoints(summary),
        decision.reliability(summary),
        decision.routing(summary),
    ]
    return [table.without_unknown_columns() for table in shown if table.rows or table.notes]
