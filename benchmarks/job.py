"""What each client is asked to do, and what it reports. The peers import this too, so it needs only Python."""

import json
import sys
from dataclasses import asdict, dataclass, field


@dataclass(frozen=True)
class Job:
    url: str
    api: str
    """chat/completions, responses, messages or websocket."""
    rate: int
    tokens: int
    turns: int
    commands: int
    concurrency: int
    episodes: int

    @property
    def model(self) -> str:
        return f"rate={self.rate}_tokens={self.tokens}_turns={self.turns}_commands={self.commands}"

    @classmethod
    def from_arguments(cls) -> "Job":
        return cls(**json.loads(sys.argv[1]))


@dataclass
class Measured:
    cpu_seconds: float = 0
    """The client's own process, after its imports and warm-up."""
    turns: list[tuple[str, float | None, float | None]] = field(default_factory=list)
    """The response's id, its TTFT and its tokens/s."""
    warnings: list[str] = field(default_factory=list)

    def report(self) -> None:
        print(json.dumps(asdict(self)))
