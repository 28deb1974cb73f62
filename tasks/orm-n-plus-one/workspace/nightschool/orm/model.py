REGISTRY = {}


class Model:
    """A row. Its columns are plain attributes."""

    table = None
    ordering = "id"

    def __init_subclass__(cls):
        REGISTRY[cls.__name__] = cls

    def __init__(self, session, values):
        self._session = session
        self._stored = dict(values)
        self.__dict__.update(values)

    def changes(self):
        return {name: getattr(self, name) for name, old in self._stored.items() if getattr(self, name) != old}

    def __repr__(self):
        return f"<{type(self).__name__} {self.id}>"
