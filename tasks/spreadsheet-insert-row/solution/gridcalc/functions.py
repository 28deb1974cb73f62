"""Each function gets the running Evaluation and its arguments unevaluated."""

import math

from .address import Area
from .errors import Error, Failure


def _numbers(run, nodes):
    return [value for node in nodes for value in run.values(node) if isinstance(value, (int, float))]


def _average(run, *nodes):
    numbers = _numbers(run, nodes)
    if not numbers:
        raise Failure(Error.DIV0)
    return sum(numbers) / len(numbers)


def _log10(run, node):
    number = run.number(node)
    if number <= 0:
        raise Failure(Error.VALUE)
    return math.log10(number)


def _iferror(run, node, fallback):
    try:
        return run.scalar(node)
    except Failure:
        return run.scalar(fallback)


def _row(run, node=None):
    area = Area(run.sheet, *run.position, *run.position) if node is None else run.area(node)
    return run.measure(area, lambda a: a.top)


def _rows(run, node):
    return run.measure(run.area(node), lambda a: a.bottom - a.top + 1)


# name: (function, fewest arguments, most arguments)
FUNCTIONS = {
    "SUM": (lambda run, *nodes: sum(_numbers(run, nodes)), 1, 255),
    "COUNT": (lambda run, *nodes: len(_numbers(run, nodes)), 1, 255),
    "MAX": (lambda run, *nodes: max(_numbers(run, nodes), default=0), 1, 255),
    "AVERAGE": (_average, 1, 255),
    "LOG10": (_log10, 1, 1),
    "IF": (lambda run, test, yes, no: run.scalar(yes if run.number(test) else no), 3, 3),
    "IFERROR": (_iferror, 2, 2),
    "ROW": (_row, 0, 1),
    "ROWS": (_rows, 1, 1),
}
