from dataclasses import dataclass


@dataclass(frozen=True)
class Settings:
    """Times are in seconds."""

    max_size: int = 10
    timeout: float = 5.0
    max_idle: float = 600.0
    max_lifetime: float = 3600.0

    def __post_init__(self):
        if self.max_size < 1:
            raise ValueError("max_size must be at least 1")
        if min(self.timeout, self.max_idle, self.max_lifetime) < 0:
            raise ValueError("times cannot be negative")
