from itertools import combinations


def day_sheet(day, occurrences):
    lines = [day.isoformat()]
    for o in occurrences:
        note = "" if o.slot == o.start.date() else f" (moved from {o.slot.isoformat()})"
        lines.append(f"  {o.start:%H:%M}-{o.end:%H:%M} {o.title}{note}")
    if not occurrences:
        lines.append("  nothing planned")
    return "\n".join(lines)


def clashes(occurrences):
    return [(a, b) for a, b in combinations(occurrences, 2) if a.overlaps(b.start, b.end)]
