"""The collectors' spool format: `series timestamp value [revision]`, with `-` for a retraction."""

from .points import Point


def parse(text):
    points = []
    for number, line in enumerate(text.splitlines(), 1):
        fields = line.split()
        if not fields or fields[0].startswith("#"):
            continue
        if len(fields) not in (3, 4):
            raise ValueError(f"line {number}: expected 3 or 4 fields")
        value = None if fields[2] == "-" else int(fields[2])
        revision = int(fields[3]) if len(fields) == 4 else 0
        points.append(Point(fields[0], int(fields[1]), value, revision))
    return points
