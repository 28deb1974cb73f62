from dataclasses import dataclass


@dataclass(frozen=True)
class Stats:
    """`size` is how much of the limit is taken, including connections being opened or closed."""

    size: int
    idle: int
    waiting: int
    max_size: int

    def gauges(self, prefix="dbpool"):
        return {
            f"{prefix}.size": self.size,
            f"{prefix}.idle": self.idle,
            f"{prefix}.waiting": self.waiting,
            f"{prefix}.busy_ratio": (self.size - self.idle) / self.max_size,
        }
