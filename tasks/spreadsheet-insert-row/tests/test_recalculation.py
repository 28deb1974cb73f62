import random

import pytest
from gridcalc import Error, Workbook, dumps, loads


def prepared(formula):
    """Data has numbers in A3, A5 and A8, and the formula in D10. Report!A1 uses it."""
    book = Workbook()
    book.add_sheet("Data")
    book.add_sheet("Report")
    for cell, content in {"A3": 1, "A5": 10, "A8": "=A3*100", "C4": "note", "D10": formula}.items():
        book.set("Data", cell, content)
    for name, text in {"Costs": "Data!A3:A8", "Pair": "Data!A4:A5", "Blank": "Data!A6"}.items():
        book.define(name, text)
    book.set("Report", "A1", "=Data!D10")
    book.value("Report", "A1")
    return book


def shift(book, at, count):
    (book.insert_rows if count > 0 else book.delete_rows)("Data", at, abs(count))


# formula, row, rows inserted (or deleted, if negative), value afterwards
KEPT = {
    "moved": ("=A3+A8", 1, 2, 101),
    "moved-up": ("=A3+A8", 6, -2, 101),
    "name": ("=SUM(Costs)", 1, 1, 111),
    "grown": ("=SUM(A3:A8)+COUNT(Costs)", 4, 3, 114),
    "lost-empty-rows": ("=MAX(A3:A8)+AVERAGE(Costs)", 6, -2, 137),
    "content-beside-the-range": ("=SUM(A4:B8)", 4, -1, 110),
    "cut-off": ("=SUM(A3:A5000)", 1, 2, 111),
    "same-own-row": ("=ROW()", 11, 1, 10),
    "same-row": ("=ROW(A3:A8)", 4, 1, 3),
    "same-row-other-cell": ("=ROW(A5:A8)", 5, -1, 5),
    "same-rows": ("=ROWS(Costs)", 1, 1, 6),
    "not-taken": ("=IF(A3, 7, A5+ROW())", 5, -1, 7),
    "no-fallback": ("=IFERROR(A3, Blank)", 6, -1, 1),
    "error": ("=A5/A6", 1, 1, Error.DIV0),
}
CHANGED = {
    "lost-content": ("=SUM(Costs)", 5, -1, 101),
    "lost-indirectly": ("=A8", 3, -1, Error.REF),
    "lost-empty-cell": ("=Blank+1", 6, -1, Error.REF),
    "lost-empty-range": ("=SUM(A6:A7)", 6, -2, Error.REF),
    "pushed-off": ("=SUM(A4999:A5000)", 20, 2, Error.REF),
    "rows-cut-off": ("=ROWS(A4991:A5000)", 20, 2, 8),
    "row-of-name": ("=ROW(Pair)", 1, 1, 5),
    "rows-of-name": ("=ROWS(Costs)", 4, 1, 7),
    "row-of-lost-cell": ("=ROW(Blank)", 6, -1, Error.REF),
    "range-becomes-a-cell": ("=A5:A6+1", 6, -1, 11),
    "name-becomes-a-cell": ("=IFERROR(Pair, 0)", 4, -1, 10),
    "range-cut-to-a-cell": ("=A4999:A5000+1", 20, 1, 1),
    "range-error-becomes-ref": ("=A6:B7", 6, -2, Error.REF),
}


@pytest.mark.parametrize("case", KEPT)
def test_value_is_kept(case):
    formula, at, count, value = KEPT[case]
    book = prepared(formula)
    before = book.calculations
    shift(book, at, count)
    assert (book.value("Report", "A1"), book.calculations) == (value, before)


@pytest.mark.parametrize("case", CHANGED)
def test_value_changes(case):
    formula, at, count, value = CHANGED[case]
    book = prepared(formula)
    before = book.calculations
    shift(book, at, count)
    assert book.calculations == before
    assert book.value("Report", "A1") == value


def test_only_what_changed_is_calculated():
    book = prepared("=ROW()+A8")
    before = book.calculations
    shift(book, 1, 1)
    assert (book.value("Report", "A1"), book.calculations - before) == (111, 2)


def test_kept_values_watch_the_new_places():
    book = prepared("=A5+SUM(B3:B4)")
    before = book.calculations
    shift(book, 4, 2)
    book.set("Data", "A5", 3)
    assert (book.value("Report", "A1"), book.calculations) == (10, before)
    book.set("Data", "B5", 5)
    assert book.value("Report", "A1") == 15
    shift(book, 1, -1)
    book.set("Data", "A6", 20)
    assert book.value("Report", "A1") == 25


def test_row_is_followed_through_several_shifts():
    book = prepared("=ROWS(A3:A8)")
    shift(book, 1, 10)
    assert book.value("Report", "A1") == 6
    shift(book, 15, 1)
    assert book.value("Report", "A1") == 7


@pytest.mark.parametrize("seed", range(8))
def test_values_match_a_fresh_workbook(seed):
    rng, book = random.Random(seed), prepared("=SUM(Costs)")
    shapes = ["SUM({})", "IFERROR({}, ROW())", "ROW({})", "ROWS({})", "{}+1", "COUNT({})"]
    cells = [("Data", f"{column}{row}") for column in "ABCD" for row in range(1, 14)] + [("Report", "A1")]
    for _ in range(10):
        for _ in range(4):
            column, top = rng.randrange(3), rng.randint(1, 9)
            area = f"{'AB'[column - 1]}{top}:{'AB'[column - 1]}{top + rng.randrange(3)}"
            content = "=" + rng.choice(shapes).format(area) if column else rng.randint(1, 99)
            book.set("Data", f"{'ABC'[column]}{rng.randint(1, 9)}", content)
        fresh = loads(dumps(book))
        assert [book.value(*cell) for cell in cells] == [fresh.value(*cell) for cell in cells]
        shift(book, rng.randint(1, 9), rng.choice([-2, -1, -1, 1, 2]))
        fresh = loads(dumps(book))
        assert [book.value(*cell) for cell in cells] == [fresh.value(*cell) for cell in cells]
