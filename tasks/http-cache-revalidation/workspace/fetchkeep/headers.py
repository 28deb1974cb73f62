class Headers:
    """Header lines in order. Names are case-insensitive and may repeat."""

    def __init__(self, lines=()):
        if isinstance(lines, dict):
            lines = lines.items()
        self._lines = [(name, value) for name, value in lines]

    def __iter__(self):
        return iter(self._lines)

    def __contains__(self, name):
        return bool(self.get_all(name))

    def __repr__(self):
        return f"Headers({self._lines!r})"

    def get_all(self, name):
        return [value for key, value in self._lines if key.lower() == name.lower()]

    def get(self, name, default=None):
        """All lines of that name, joined."""
        values = self.get_all(name)
        return ", ".join(value.strip() for value in values) if values else default

    def add(self, name, value):
        self._lines.append((name, value))

    def remove(self, name):
        self._lines = [line for line in self._lines if line[0].lower() != name.lower()]

    def set(self, name, value):
        self.remove(name)
        self.add(name, value)
