from datetime import date, timedelta


def due_filter(when, today):
    """A test for items from a --due value. Raises ValueError for a value that means nothing."""
    if when == "none":
        return lambda item: item.due is None
    if when == "overdue":
        return lambda item: item.due is not None and item.due < today and not item.done
    if when == "today":
        first = last = today
    elif when == "week":
        first, last = today, today + timedelta(days=7)
    elif ".." in when:
        start, end = when.split("..")
        first = date.fromisoformat(start) if start else date.min
        last = date.fromisoformat(end) if end else date.max
        if last < first or not (start or end):
            raise ValueError(when)
    else:
        first = last = date.fromisoformat(when)
    return lambda item: item.due is not None and first <= item.due <= last


def select(items, tag=None, include_done=False):
    """The items to list, most important (priority 1) first, then oldest first."""
    chosen = [item for item in items if include_done or not item.done]
    if tag is not None:
        chosen = [item for item in chosen if tag in item.tags]
    return sorted(chosen, key=lambda item: (item.priority, item.id))
