import json
from dataclasses import asdict, dataclass, field
from datetime import date
from pathlib import Path


@dataclass
class Item:
    id: int
    title: str
    priority: int = 2
    due: date | None = None
    tags: list[str] = field(default_factory=list)
    done: bool = False


def load(path):
    path = Path(path)
    if not path.exists():
        return []
    items = []
    for row in json.loads(path.read_text(encoding="utf-8")):
        due = row.pop("due", None)
        items.append(Item(**row, due=date.fromisoformat(due) if due else None))
    return items


def save(path, items):
    rows = [asdict(item) for item in items]
    Path(path).write_text(json.dumps(rows, indent=2, default=date.isoformat), encoding="utf-8")
