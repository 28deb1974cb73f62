class NotFound(LookupError):
    """The backend has nothing under this key."""

    def __init__(self, key):
        super().__init__(f"not found: {key!r}")
        self.key = key
