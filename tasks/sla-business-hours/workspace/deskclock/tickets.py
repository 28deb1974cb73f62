from dataclasses import dataclass, field
from datetime import datetime


@dataclass(frozen=True)
class Event:
    at: datetime
    kind: str  # "hold" or "release"
    reason: str


@dataclass
class Ticket:
    id: str
    priority: str
    opened: datetime
    resolved: datetime | None = None
    events: list[Event] = field(default_factory=list)

    def holds(self):
        """(start, end) for each hold; the end is None until it is released."""
        active = {}
        found = []
        for event in sorted(self.events, key=lambda event: event.at):
            if event.kind == "hold":
                active.setdefault(event.reason, event.at)
            elif event.reason in active:
                found.append((active.pop(event.reason), event.at))
        return found + [(start, None) for start in active.values()]
