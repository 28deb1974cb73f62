class Results:
    """Calculated values by (sheet, position), with the areas each one read."""

    def __init__(self):
        self.values = {}
        self._read = {}
        self._measured = {}

    def store(self, cell, value, read, measured):
        self.values[cell] = value
        self._read[cell] = read
        self._measured[cell] = measured

    def follow(self, shift, contents):
        """Forget what a RowShift changes and move the rest. `contents` is its sheet's, from before the shift."""
        stale = [(shift.sheet, position) for position in contents if not shift.span(position.row, position.row)]
        for cell in self.values:
            if not all(map(shift.area, self._read[cell])) or any(
                not shift.area(area) or ask(shift.area(area)) != ask(area) for area, ask in self._measured[cell]
            ):
                stale.append(cell)
        for cell in stale:
            self.invalidate(cell)
        kept = [(cell, value, self._read[cell], self._measured[cell]) for cell, value in self.values.items()]
        self.clear()
        for (sheet, position), value, read, measured in kept:
            if sheet == shift.sheet:
                position = position._replace(row=shift.span(position.row, position.row)[0])
            measured = [(shift.area(area), ask) for area, ask in measured]
            self.store((sheet, position), value, [shift.area(area) for area in read], measured)

    def invalidate(self, cell):
        """Forget a cell's value and all that were calculated from it."""
        pending = [cell]
        while pending:
            sheet, position = cell = pending.pop()
            self.values.pop(cell, None)
            self._read.pop(cell, None)
            self._measured.pop(cell, None)
            for reader, areas in list(self._read.items()):
                if any(area.sheet == sheet and area.holds(position) for area in areas):
                    del self._read[reader]
                    pending.append(reader)

    def clear(self):
        self.values.clear()
        self._read.clear()
        self._measured.clear()
