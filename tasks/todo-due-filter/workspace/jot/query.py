def select(items, tag=None, include_done=False):
    """The items to list, most important (priority 1) first, then oldest first."""
    chosen = [item for item in items if include_done or not item.done]
    if tag is not None:
        chosen = [item for item in chosen if tag in item.tags]
    return sorted(chosen, key=lambda item: (item.priority, item.id))
