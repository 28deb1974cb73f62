from dataclasses import dataclass, field


@dataclass(frozen=True)
class Entry:
    name: str
    url: str
    optional: bool = False


@dataclass
class Report:
    written: list[str] = field(default_factory=list)
    skipped: list[str] = field(default_factory=list)
    size: int = 0
