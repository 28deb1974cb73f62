from dataclasses import dataclass
from datetime import datetime, time, timedelta

from .errors import DeskError
from .zones import UTC


def instant(wall, zone, pick):
    """When the clock shows `wall`, in UTC. `pick` chooses between two showings."""
    low, high = sorted(wall.replace(tzinfo=zone, fold=fold).astimezone(UTC) for fold in (0, 1))
    if low.astimezone(zone).replace(tzinfo=None) == wall:
        return pick(low, high)
    # A skipped time: the jump lies between the two readings, on a whole minute.
    jump = low.replace(second=0, microsecond=0)
    while jump.astimezone(zone).replace(tzinfo=None) < wall:
        jump += timedelta(minutes=1)
    return jump


@dataclass(frozen=True)
class Shift:
    """A weekly shift. Monday is weekday 0."""

    weekday: int
    start: time
    end: time

    def __post_init__(self):
        if self.weekday not in range(7):
            raise DeskError(f"no such weekday: {self.weekday}")

    @property
    def overnight(self):
        return self.end <= self.start

    def on(self, day, zone):
        """The start and end of this shift when it is worked on `day`."""
        last_day = day + timedelta(days=1) if self.overnight else day
        return (
            instant(datetime.combine(day, self.start), zone, min),
            instant(datetime.combine(last_day, self.end), zone, max),
        )
