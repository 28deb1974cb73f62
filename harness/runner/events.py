"""How a run tells of its progress."""

from harness.records import Episode


class Events:
    """Ignores everything. The command line overrides it."""

    def stage(self, name: str, total: int) -> None:
        pass

    def advance(self, episode: Episode | None = None) -> None:
        pass

    def notice(self, text: str) -> None:
        pass
