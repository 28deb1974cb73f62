from .recurrence import is_slot, slots


def moved_occurrences(series):
    # A series can hold moves for dates that were since split off into another one.
    return [series.occurrence(s) for s in series.moved if s not in series.cancelled and is_slot(series, s)]


def occurrences(series, start, end):
    """The occurrences of one series that overlap [start, end)."""
    found = [o for o in moved_occurrences(series) if o.overlaps(start, end)]
    for slot in slots(series):
        if slot > end.date():
            break
        if slot in series.cancelled or slot in series.moved:
            continue
        occurrence = series.occurrence(slot)
        if occurrence.overlaps(start, end):
            found.append(occurrence)
    return found


def merged(all_series, start, end):
    found = [o for series in all_series for o in occurrences(series, start, end)]
    return sorted(found, key=lambda o: (o.start, o.series_id, o.slot))
