"""From a ledger to the summary."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from datetime import UTC, datetime
from typing import Any

from harness.formatting import count, duration, listed
from harness.usage import habits
from harness.usage.ledger import Ledger
from harness.usage.summary import Label, UsageRow, UsageSummary, UsageTotals
from harness.usage.waits import Wait, overlap_seconds, waits_in

_TIMED = ("wait_seconds", "model_seconds", "idle_seconds", "headless_seconds")
_COUNTED = ("prompts", "interruptions", "headless_prompts")


def summarise(ledger: Ledger) -> UsageSummary:
    conversations = {id(conversation): conversation for conversation in ledger.conversations.values()}
    sessions = [list(waits_in(conversation)) for conversation in conversations.values()]
    waits = [wait for session in sessions for wait in session]
    human = [wait for wait in waits if not wait.headless]
    human_sessions = sum(any(not wait.headless for wait in session) for session in sessions)
    rows, starts = _rows(waits, ledger), [wait.start for wait in waits]
    summary = UsageSummary(
        first_prompt_at=datetime.fromtimestamp(min(starts), UTC) if starts else None,
        last_prompt_at=datetime.fromtimestamp(max(starts), UTC) if starts else None,
        files=ledger.files,
        sessions=human_sessions,
        total=_total(rows),
        overlap_seconds=round(overlap_seconds(human), 3),
        rows=rows,
        replies=habits.replies(human),
        projection=None,
        suggestions=habits.suggestions(human, human_sessions),
        cannot_show=habits.CANNOT_SHOW,
        skipped=ledger.skipped,
        warnings=[],
    )
    summary.warnings = _warnings(summary)
    return summary


def _rows(waits: list[Wait], ledger: Ledger) -> list[UsageRow]:
    """A row's wait is its own generation, and the rest of the waits that it began."""
    counts: dict[Label, Counter[str]] = defaultdict(Counter)
    times: dict[Label, dict[str, float]] = defaultdict(lambda: dict.fromkeys(_TIMED, 0.0))
    for wait in waits:
        if wait.headless:
            counts[wait.label]["headless_prompts"] += 1
            times[wait.label]["headless_seconds"] += wait.seconds
            continue
        counts[wait.label].update(prompts=1, interruptions=int(wait.interrupted))
        times[wait.label]["idle_seconds"] += wait.idle_seconds
        times[wait.label]["wait_seconds"] += max(wait.seconds - sum(part for _, part in wait.model_seconds), 0)
        for label, seconds in wait.model_seconds:
            times[label]["wait_seconds"] += seconds
            times[label]["model_seconds"] += seconds
    rows = [
        UsageRow.model_validate(
            {
                **label._asdict(),
                **{field: counts[label][field] for field in _COUNTED},
                **{field: round(seconds, 3) for field, seconds in times[label].items()},
                **_spending(label, ledger, was_waited_for=times[label]["wait_seconds"] > 0),
            }
        )
        for label in {*times, *(label for label, _ in ledger.bills)}
    ]
    return sorted(rows, key=lambda row: (-row.wait_seconds, row.agent, row.model, row.tier or ""))


def _spending(label: Label, ledger: Ledger, was_waited_for: bool) -> dict[str, Any]:
    bills = {headless: bill for headless in (False, True) if (bill := ledger.bills.get((label, headless)))}
    costs = {headless: bill.cost() for headless, bill in bills.items()}
    used = [bill.tokens for bill in bills.values()]
    return {
        "input_tokens": sum(one.input for one in used) if used else None,
        "cached_tokens": sum(one.cache_read for one in used) if used else None,
        "output_tokens": sum(one.output for one in used) if used else None,
        "cost_usd": _sum(costs.values()),
        "interactive_cost_usd": costs.get(False, None if was_waited_for else 0),
    }


def _sum(values: Iterable[float | None]) -> float | None:
    parts = list(values)
    return None if None in parts or not parts else sum(filter(None, parts))


def _total(rows: list[UsageRow]) -> UsageTotals:
    logged = [row for row in rows if not row.was_only_interrupted]
    spent = [field for field in UsageTotals.model_fields if field not in (*_TIMED, *_COUNTED)]
    return UsageTotals.model_validate(
        {field: round(sum(getattr(row, field) for row in rows), 3) for field in (*_TIMED, *_COUNTED)}
        | {field: _sum(getattr(row, field) for row in logged) for field in spent}
    )


def _warnings(summary: UsageSummary) -> list[str]:
    total, skipped, rows, warnings = summary.total, summary.skipped, summary.rows, []
    if unpriced := sorted({row.model for row in rows if row.cost_usd is None and row.output_tokens is not None}):
        warnings.append(f"No price is known for {listed(unpriced)}, so the total cost is unknown.")
    if uncounted := sorted({row.model for row in rows if row.output_tokens is None and not row.was_only_interrupted}):
        warnings.append(f"No tokens were logged for {listed(uncounted)}, so the total tokens and cost are unknown.")
    if untiered := sorted({row.agent for row in rows if row.tier is None and not row.was_only_interrupted}):
        warnings.append(f"Some logs of {listed(untiered)} name no tier. Prices and projections take it as standard.")
    if any(row.agent == "pi" for row in rows):
        warnings.append("pi does not mark headless sessions, so all of its sessions count as a person's waiting.")
    if summary.overlap_seconds > 0.05 * total.wait_seconds:
        warnings.append(
            f"Sessions ran side by side. If they were one person's, {duration(summary.overlap_seconds)} of the wait "
            "is counted more than once, and speed saves less than it seems to."
        )
    if total.idle_seconds:
        warnings.append(f"Silences of over half an hour, {duration(total.idle_seconds)} in all, are not in the wait.")
    if skipped.untimed_requests:
        warnings.append(f"Generation is understated: it was not timed in {count(skipped.untimed_requests, 'request')}.")
    left_out = {
        "unrecognised file": skipped.files,
        "damaged file": skipped.damaged_files,
        "torn line": skipped.torn_lines,
        "unknown row": skipped.unknown_rows,
    }
    if parts := [count(number, noun) for noun, number in left_out.items() if number]:
        warnings.append(f"Skipped: {listed(parts)}.")
    return warnings
