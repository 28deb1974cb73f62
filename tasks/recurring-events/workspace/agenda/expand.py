from .recurrence import slots


def occurrences(series, start, end):
    """The occurrences of one series that overlap [start, end)."""
    found = []
    for slot in slots(series):
        if slot > end.date():
            break
        occurrence = series.occurrence(slot)
        if occurrence.overlaps(start, end):
            found.append(occurrence)
    return found


def merged(all_series, start, end):
    found = [o for series in all_series for o in occurrences(series, start, end)]
    return sorted(found, key=lambda o: (o.start, o.series_id, o.slot))
