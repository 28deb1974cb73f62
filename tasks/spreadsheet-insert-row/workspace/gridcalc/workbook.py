from .address import Position
from .copying import offset_formula
from .errors import Error, Failure
from .evaluation import Evaluation
from .names import Names
from .parser import parse
from .results import Results
from .sheet import Sheet, is_formula


class Workbook:
    def __init__(self):
        self.sheets = {}
        self.names = Names()
        self.calculations = 0
        self._results = Results()
        self._running = set()

    def add_sheet(self, title):
        if not title or "'" in title or title.lower() in self.sheets:
            raise ValueError(f"cannot add a sheet called {title!r}")
        self.sheets[title.lower()] = Sheet(title)
        self._results.clear()

    def define(self, name, text):
        self.names.define(name, text)
        self._results.clear()

    def definition(self, name):
        return self.names.definitions[name.lower()]

    def set(self, sheet, cell, content):
        """Put a number, text or formula in a cell. None empties it."""
        contents, position = self.sheets[sheet.lower()].contents, Position.parse(cell)
        if is_formula(content):
            parse(content[1:])
        if content is None:
            contents.pop(position, None)
        else:
            contents[position] = content
        self._results.invalidate((sheet.lower(), position))

    def set_format(self, sheet, cell, spec):
        """Give a cell a number format, such as ",.2f"."""
        format(0.0, spec)
        self.sheets[sheet.lower()].formats[Position.parse(cell)] = spec

    def copy(self, sheet, source, destination):
        content = self.content(sheet, source)
        if is_formula(content):
            start, end = Position.parse(source), Position.parse(destination)
            content = "=" + offset_formula(content[1:], end.row - start.row, end.column - start.column)
        self.set(sheet, destination, content)

    def content(self, sheet, cell):
        return self.sheets[sheet.lower()].contents.get(Position.parse(cell))

    def value(self, sheet, cell):
        return self.calculate(sheet.lower(), Position.parse(cell))

    def display(self, sheet, cell):
        value = self.value(sheet, cell)
        if isinstance(value, (int, float)):
            return format(value, self.sheets[sheet.lower()].formats.get(Position.parse(cell), ""))
        return "" if value is None else str(value)

    def calculate(self, sheet, position):
        content, cell = self.sheets[sheet].contents.get(position), (sheet, position)
        if not is_formula(content):
            return content
        if cell in self._running:
            return Error.CYCLE
        if cell not in self._results.values:
            self.calculations += 1
            run = Evaluation(self, sheet, position)
            self._running.add(cell)
            try:
                value = run.scalar(parse(content[1:]))
            except Failure as failure:
                value = failure.error
            finally:
                self._running.remove(cell)
            self._results.store(cell, 0 if value is None else value, run.read)
        return self._results.values[cell]
