from dataclasses import dataclass


@dataclass(frozen=True)
class Contact:
    """A card as it was typed in. Ids are unique, and say nothing about order."""

    id: str
    given: str = ""
    family: str = ""
    emails: tuple[str, ...] = ()
    phones: tuple[str, ...] = ()
    postcode: str = ""
    birthday: str = ""  # YYYY-MM-DD, --MM-DD when the year is unknown, or blank
    source: str = "manual"


@dataclass(frozen=True)
class Match:
    reason: str
    score: int


@dataclass(frozen=True)
class Link:
    earlier: str
    later: str
    reason: str


@dataclass(frozen=True)
class Cluster:
    ids: tuple[str, ...]  # in book order
    links: tuple[Link, ...]  # in the order they were applied


@dataclass(frozen=True)
class Suggestion:
    row: str
    merge_into: str | None = None
    reason: str | None = None
