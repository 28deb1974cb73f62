import operator

from .address import Position
from .errors import Error, Failure
from .functions import FUNCTIONS

ARITHMETIC = {"+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.truediv}
ORDERING = {"<": operator.lt, ">": operator.gt, "<=": operator.le, ">=": operator.ge}


class Evaluation:
    """The calculation of one formula cell. Collects the areas it reads."""

    def __init__(self, book, sheet, position):
        self.book = book
        self.sheet = sheet
        self.position = position
        self.read = []
        self.measured = []

    def measure(self, area, question):
        """Ask something about where an area is or its shape, which moving rows can change."""
        self.measured.append((area, question))
        return question(area)

    def area(self, node):
        if node[0] == "name":
            node = self.book.names.node(node[1])
        if node[0] == "broken":
            raise Failure(Error.REF)
        if node[0] != "area":
            raise Failure(Error.VALUE)
        area = node[1]._replace(sheet=node[1].sheet or self.sheet)
        if area.sheet not in self.book.sheets:
            raise Failure(Error.REF)
        return area

    def _cell(self, sheet, position):
        value = self.book.calculate(sheet, position)
        if isinstance(value, Error):
            raise Failure(value)
        return value

    def values(self, node):
        if node[0] not in ("area", "name"):
            return [self.scalar(node)]
        area = self.area(node)
        self.read.append(area)
        filled = sorted(filter(area.holds, self.book.sheets[area.sheet].contents))
        return [self._cell(area.sheet, position) for position in filled]

    def number(self, node):
        value = self.scalar(node)
        if isinstance(value, str):
            raise Failure(Error.VALUE)
        return value or 0

    def scalar(self, node):
        if node[0] == "constant":
            return node[1]
        if node[0] == "binary":
            return self._binary(*node[1:])
        if node[0] == "call":
            return self._call(*node[1:])
        area = self.area(node)
        if (area.top, area.left) != (area.bottom, area.right):
            raise Failure(Error.VALUE)
        self.read.append(area)
        return self._cell(area.sheet, Position(area.top, area.left))

    def _binary(self, symbol, left, right):
        if symbol == "&":
            return "".join("" if value is None else str(value) for value in (self.scalar(left), self.scalar(right)))
        if symbol in ("=", "<>"):
            return ((self.scalar(left) or 0) == (self.scalar(right) or 0)) == (symbol == "=")
        try:
            return (ARITHMETIC | ORDERING)[symbol](self.number(left), self.number(right))
        except ZeroDivisionError:
            raise Failure(Error.DIV0) from None

    def _call(self, name, arguments):
        if name not in FUNCTIONS:
            raise Failure(Error.NAME)
        function, fewest, most = FUNCTIONS[name]
        if not fewest <= len(arguments) <= most:
            raise Failure(Error.VALUE)
        return function(self, *arguments)
