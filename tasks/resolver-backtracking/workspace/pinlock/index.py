"""The package index. This in-memory one has the same two requests as the production client."""

from dataclasses import dataclass

from .requirements import Requirement, canonical
from .versions import Version


@dataclass(frozen=True)
class Release:
    name: str
    version: Version
    yanked: bool = False


@dataclass(frozen=True)
class Metadata:
    requires: tuple
    extras: dict


class Index:
    def __init__(self):
        self._releases = {}
        self.requests = []

    def publish(self, name, version, requires=(), extras=None, yanked=False):
        release = Release(canonical(name), Version.parse(version), yanked)
        self._releases.setdefault(release.name, {})[release] = Metadata(
            _parse_all(requires),
            {canonical(extra): _parse_all(texts) for extra, texts in (extras or {}).items()},
        )

    def listing(self, name):
        """Every release of a package; empty if there is no such package."""
        self.requests.append(("listing", name))
        return list(self._releases.get(name, ()))

    def metadata(self, release):
        self.requests.append(("metadata", release.name, str(release.version)))
        return self._releases[release.name][release]


def _parse_all(texts):
    return tuple(Requirement.parse(text) for text in texts)
