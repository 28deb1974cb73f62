from dataclasses import dataclass


@dataclass(frozen=True)
class Options:
    max_batch: int = 50
    max_fetches: int = 4
    cache_size: int = 10_000
    ttl: float = 300.0

    def __post_init__(self):
        for name in ("max_batch", "max_fetches", "cache_size"):
            if getattr(self, name) < 1:
                raise ValueError(f"{name} must be at least 1")
