from dataclasses import dataclass

DEFAULT_SCORES = (("email", 100), ("phone", 80), ("mailbox", 70), ("address", 60), ("birthday", 60))


@dataclass(frozen=True)
class Settings:
    """Per-customer tuning. A rule that is left out of `scores` is switched off."""

    scores: tuple[tuple[str, int], ...] = DEFAULT_SCORES
    max_typos: int = 1
    min_phone_digits: int = 7
    shared_mailboxes: frozenset[str] = frozenset({"info", "office", "sales", "reception"})

    def __post_init__(self):
        if not 0 <= self.max_typos <= 2:
            raise ValueError("max_typos must be 0, 1 or 2")
        if self.min_phone_digits < 4:
            raise ValueError("min_phone_digits must be at least 4")
