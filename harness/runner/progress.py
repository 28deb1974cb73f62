"""How a run reports its progress."""

from harness.records import Episode


class Progress:
    """Ignores everything. The command line overrides it."""

    def stage(self, name: str, total: int) -> None:
        pass

    def advance(self, episode: Episode | None = None) -> None:
        pass

    def notice(self, text: str) -> None:
        pass

    def end(self) -> None:
        """No stage follows. Notices still may."""
