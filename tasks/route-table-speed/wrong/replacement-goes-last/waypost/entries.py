from dataclasses import dataclass

from .patterns import Pattern


class Entry:
    on_switch = None  # set by the table that holds the entry

    def __setattr__(self, name, value):
        super().__setattr__(name, value)
        if name == "enabled" and self.on_switch:
            self.on_switch(self.name)


@dataclass(eq=False)
class Route(Entry):
    name: str
    pattern: Pattern
    methods: frozenset[str]
    priority: int = 0
    enabled: bool = True


@dataclass(eq=False)
class Mount(Entry):
    name: str
    pattern: Pattern
    router: object
    priority: int = 0
    enabled: bool = True
