class Results:
    """Calculated values by (sheet, position), with the areas each one read."""

    def __init__(self):
        self.values = {}
        self._read = {}

    def store(self, cell, value, read):
        self.values[cell] = value
        self._read[cell] = read

    def invalidate(self, cell):
        """Forget a cell's value and all that were calculated from it."""
        pending = [cell]
        while pending:
            sheet, position = cell = pending.pop()
            self.values.pop(cell, None)
            self._read.pop(cell, None)
            for reader, areas in list(self._read.items()):
                if any(area.sheet == sheet and area.holds(position) for area in areas):
                    del self._read[reader]
                    pending.append(reader)

    def clear(self):
        self.values.clear()
        self._read.clear()
