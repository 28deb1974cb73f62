"""How soon people reply, and the `[user]` values that their logs can support."""

from math import inf
from statistics import median

from harness.formatting import count
from harness.usage.summary import Replies, Suggestion
from harness.usage.waits import Wait

MIN_SAMPLE = 20
MIN_DAYS = 14
BREAK_SECONDS = 30 * 60
_SHORT_WAIT_SECONDS = 30
_WAITS = {
    "a wait under 30 s": (0, _SHORT_WAIT_SECONDS),
    "a wait of 30 s to 2 min": (_SHORT_WAIT_SECONDS, 120),
    "a wait of 2 to 10 min": (120, 600),
    "a wait over 10 min": (600, inf),
}
CANNOT_SHOW = [
    "Whether people watched a wait or did other work (`attention`). A late reply may be reading, other work or lunch.",
    "Whether the work was right, or what mistakes cost (`review_share`, `fix_share`, `escape_minutes`). No log "
    "labels a correction, so interruptions are only a floor on them.",
    "How long the work would take by hand (`hand_minutes`), or what an hour is worth (`hourly_rate_usd`).",
    "Time spent on approvals. It is inside the wait, with the tools' time, and is not counted as generation.",
    "Your bill. Costs are API prices, even under a subscription or a gateway, and miss what is not logged, such as "
    "titles and most interrupted requests.",
]


def replies(waits: list[Wait]) -> list[Replies]:
    groups = {after: _after_answers(waits, *bounds) for after, bounds in _WAITS.items()}
    groups["an interruption"] = [wait.reply_seconds for wait in waits if wait.interrupted and wait.reply_seconds]
    return [
        Replies(
            after=after,
            replies=len(times),
            median_seconds=median(times) if times else None,
            within_a_minute=sum(time <= 60 for time in times) / len(times) if times else None,
            over_half_an_hour=sum(time > BREAK_SECONDS for time in times) / len(times) if times else None,
        )
        for after, times in groups.items()
    ]


def suggestions(waits: list[Wait], sessions: int) -> list[Suggestion]:
    found = []
    quick = [time for time in _after_answers(waits, 0, _SHORT_WAIT_SECONDS) if time <= BREAK_SECONDS]
    if len(quick) >= MIN_SAMPLE:
        reason = (
            f"The median time to the next prompt after {count(len(quick), 'short wait')}, without breaks. It includes "
            "reading the answer, and a task's first prompt may take longer."
        )
        found.append(Suggestion(key="prompt_minutes", value=round(median(quick) / 60, 2), reason=reason))
    starts = [wait.start for wait in waits]
    if sessions >= MIN_SAMPLE and (days := (max(starts) - min(starts)) / 86_400) >= MIN_DAYS:
        reason = f"{count(sessions, 'session')} in {days:.0f} days, for everyone in these logs, if a session is a task."
        found.append(Suggestion(key="tasks_per_month", value=round(sessions * 30 / days, 1), reason=reason))
    return found


def _after_answers(waits: list[Wait], shortest: float, longest: float) -> list[float]:
    return [
        wait.reply_seconds
        for wait in waits
        if wait.reply_seconds and not wait.interrupted and shortest <= wait.seconds < longest
    ]
