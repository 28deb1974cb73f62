"""What a report shows, in order, in every format."""

from harness.analysis import Summary
from harness.report.tables import Table, decision, follow_ups, results


def sections(summary: Summary) -> list[Table]:
    if not summary.tasks:
        return shown([results.unranked(summary)])
    return shown(
        [
            results.ranking(summary),
            results.unranked(summary),
            results.comparisons(summary),
            follow_ups.mistakes(summary),
            follow_ups.attempts(summary),
            decision.break_evens(summary),
            decision.sensitivity(summary),
            decision.monthly(summary),
            results.waits(summary),
            results.endpoints(summary),
            decision.reliability(summary),
            decision.routing(summary),
        ]
    )


def shown(tables: list[Table]) -> list[Table]:
    """Without the tables and the columns that have nothing in them."""
    return [table.without_unknown_columns() for table in tables if table.rows or table.notes]
