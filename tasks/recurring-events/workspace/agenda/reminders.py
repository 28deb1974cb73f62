from .recurrence import slots


def next_up(series, now):
    for slot in slots(series):
        occurrence = series.occurrence(slot)
        if occurrence.start >= now:
            return occurrence
    return None


def reminder_text(occurrence, now):
    days = (occurrence.start.date() - now.date()).days
    when = {0: "today", 1: "tomorrow"}.get(days, f"in {days} days")
    return f"{occurrence.title} {when} at {occurrence.start:%H:%M}"
