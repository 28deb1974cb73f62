from dataclasses import dataclass

from .patterns import Pattern


@dataclass(eq=False)
class Route:
    name: str
    pattern: Pattern
    methods: frozenset[str]
    priority: int = 0
    enabled: bool = True


@dataclass(eq=False)
class Mount:
    name: str
    pattern: Pattern
    router: object
    priority: int = 0
    enabled: bool = True
