from dataclasses import dataclass

FIELDS = ("title", "path", "body", "tag")


@dataclass(frozen=True)
class Contains:
    field: str | None
    value: str


@dataclass(frozen=True)
class Equals:
    field: str
    value: str


@dataclass(frozen=True)
class Like:
    field: str
    items: tuple


@dataclass(frozen=True)
class Not:
    operand: object


@dataclass(frozen=True)
class And:
    operands: tuple


@dataclass(frozen=True)
class Or:
    operands: tuple
