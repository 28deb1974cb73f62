from .expand import moved_occurrences
from .recurrence import slots


def next_up(series, now):
    candidates = [o for o in moved_occurrences(series) if o.start >= now]
    for slot in slots(series):
        if slot in series.cancelled or slot in series.moved:
            continue
        occurrence = series.occurrence(slot)
        if occurrence.start >= now:
            candidates.append(occurrence)
            break
    return min(candidates, key=lambda o: (o.start, o.slot), default=None)


def reminder_text(occurrence, now):
    days = (occurrence.start.date() - now.date()).days
    when = {0: "today", 1: "tomorrow"}.get(days, f"in {days} days")
    return f"{occurrence.title} {when} at {occurrence.start:%H:%M}"
