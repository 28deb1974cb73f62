from dataclasses import dataclass, field
from datetime import datetime


@dataclass(frozen=True)
class Event:
    at: datetime
    kind: str  # "hold", "release" or "priority"
    reason: str  # or the new priority


@dataclass
class Ticket:
    id: str
    priority: str
    opened: datetime
    resolved: datetime | None = None
    events: list[Event] = field(default_factory=list)

    def priorities(self):
        """(since, priority), in order."""
        changes = [(event.at, event.reason) for event in self.events if event.kind == "priority"]
        return [(self.opened, self.priority), *sorted(changes, key=lambda change: change[0])]

    def holds(self, reasons):
        """(start, end) for each hold for one of `reasons`; the end is None until it is released."""
        active = {}
        found = []
        for event in sorted(self.events, key=lambda event: event.at):
            if event.kind == "hold" and event.reason in reasons:
                active.setdefault(event.reason, event.at)
            elif event.kind == "release" and event.reason in active:
                found.append((active.pop(event.reason), event.at))
        return found + [(start, None) for start in active.values()]
