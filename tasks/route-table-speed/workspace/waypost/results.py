from dataclasses import dataclass


@dataclass(frozen=True)
class Found:
    name: str  # names of the mounts and the route, joined by ":"
    params: dict


@dataclass(frozen=True)
class Redirect:
    location: str


@dataclass(frozen=True)
class NotAllowed:
    allow: tuple[str, ...]


@dataclass(frozen=True)
class NotFound:
    pass
