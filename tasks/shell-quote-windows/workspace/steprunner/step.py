import re
from dataclasses import dataclass, field


@dataclass
class Step:
    argv: list
    env: dict = field(default_factory=dict)

    def __post_init__(self):
        if not self.argv:
            raise ValueError("a step needs a program")
        for name in self.env:
            if not re.fullmatch(r"[A-Za-z_]\w*", name):
                raise ValueError(f"\"{name}\" isn't a valid variable name")
