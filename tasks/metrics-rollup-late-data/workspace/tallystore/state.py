from .points import RawPoints
from .tiers import DAY, HOUR, MINUTE, Tier


class State:
    """Everything that outlives a restart."""

    def __init__(self):
        self.raw = RawPoints()
        self.minutes = Tier(MINUTE)
        self.hours = Tier(HOUR, self.minutes)
        self.days = Tier(DAY, self.hours)

    @property
    def tiers(self):
        return {"minutes": self.minutes, "hours": self.hours, "days": self.days}
