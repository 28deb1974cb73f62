class SyncError(Exception):
    """The sync did not finish. It is safe to try again."""


class LinkDown(SyncError):
    """No reply came from the hub."""
