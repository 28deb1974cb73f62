import pytest
from gridcalc import Error, Workbook, dumps, loads


@pytest.fixture
def book():
    book = Workbook()
    for title in ["Data", "Report", "Q1 plan", "Q2"]:
        book.add_sheet(title)
    for row in range(2, 7):
        book.set("Data", f"A{row}", 10 ** (row - 2))
    return book


def check(book, sheet, cell, content, value):
    for each in (book, loads(dumps(book))):
        assert (each.content(sheet, cell), each.value(sheet, cell)) == (content, value)


# operation, at, count, formula before, formula after, value after
REWRITES = {
    "insert-single": ("insert", 3, 2, "=A2+A3+$A$4+A$5+$A6", "=A2+A5+$A$6+A$7+$A8", 11111),
    "insert-inside": ("insert", 4, 1, "=SUM(A2:A4)+ROWS(A2:A4)", "=SUM(A2:A5)+ROWS(A2:A5)", 115),
    "insert-above": ("insert", 3, 1, "=SUM(A3:A4)", "=SUM(A4:A5)", 110),
    "insert-below": ("insert", 5, 1, "=SUM(A3:A4)", "=SUM(A3:A4)", 110),
    "insert-reversed": ("insert", 4, 1, "=SUM(B$5:a3)", "=SUM(B$6:a3)", 1110),
    "as-typed": ("insert", 2, 1, "= sum( a2:$a$3 ,\tdAtA!A4 )  *1.50 ", "= sum( a3:$a$4 ,\tdAtA!A5 )  *1.50 ", 166.5),
    "text": ("insert", 2, 1, '="A3 ""A4"" #REF!"&A3', '="A3 ""A4"" #REF!"&A4', 'A3 "A4" #REF!10'),
    "look-alikes": ("insert", 2, 1, "=LOG10(A3)+1E3+Q2!A3", "=LOG10(A4)+1E3+Q2!A3", 1001),
    "delete-single": ("delete", 3, 2, "=A2+$A$5", "=A2+$A$3", 1001),
    "delete-target": ("delete", 3, 2, "=Data!$A$4 + A5", "=#REF! + A3", Error.REF),
    "delete-middle": ("delete", 3, 2, "=SUM(A2:A6)", "=SUM(A2:A4)", 11001),
    "delete-top": ("delete", 2, 3, "=SUM(A3:A6)", "=SUM(A2:A3)", 11000),
    "delete-bottom": ("delete", 4, 3, "=SUM(A2:A5)", "=SUM(A2:A3)", 11),
    "delete-reversed": ("delete", 5, 2, "=SUM(A$5:B2)", "=SUM(A$4:B2)", 111),
    "delete-to-one-row": ("delete", 3, 1, "=SUM(A3:A4)", "=SUM(A3:A3)", 100),
    "delete-range": ("delete", 3, 2, "=SUM(A3:B4, A2)", "=SUM(#REF!, A2)", Error.REF),
    "caught": ("delete", 3, 1, "=IFERROR(A3, A4)", "=IFERROR(#REF!, A3)", 100),
    "not-taken": ("delete", 3, 1, "=IF(A2=1, 7, A3)", "=IF(A2=1, 7, #REF!)", 7),
    "joined": ("delete", 3, 1, '=A3&"x"', '=#REF!&"x"', Error.REF),
    "counted": ("delete", 3, 1, "=COUNT(A3)", "=COUNT(#REF!)", Error.REF),
    "row-of-deleted": ("delete", 3, 1, "=ROW(A3)", "=ROW(#REF!)", Error.REF),
    "rows-of-deleted": ("delete", 3, 2, "=ROWS(A3:A4)", "=ROWS(#REF!)", Error.REF),
    "range-cut-off": ("insert", 2, 2, "=SUM(A2:A4999)", "=SUM(A4:A5000)", 11111),
    "reversed-cut-off": ("insert", 2, 2, "=SUM(A5000:A2)", "=SUM(A5000:A4)", 11111),
    "pushed-off": ("insert", 2, 2, "=A4998+A4999+SUM(B4999:B5000)", "=A5000+#REF!+SUM(#REF!)", Error.REF),
}


@pytest.mark.parametrize("case", REWRITES)
def test_rewrite(book, case):
    operation, at, count, before, after, value = REWRITES[case]
    book.set("Data", "D1", before)
    book.value("Data", "D1")
    getattr(book, f"{operation}_rows")("Data", at, count)
    check(book, "Data", "D1", after, value)


def test_cells_and_formats_move(book):
    book.set("Data", "B3", "see A3")
    book.set_format("Data", "A3", ".1f")
    book.set_format("Data", "C4", ".2f")
    book.insert_rows("Data", 3)
    assert [book.display("Data", cell) for cell in ["A2", "A3", "A4", "B4"]] == ["1", "", "10.0", "see A3"]
    book.set("Data", "A3", 5)
    book.set("Data", "C5", 5)
    assert (book.display("Data", "A3"), book.display("Data", "C5")) == ("5", "5.00")
    book.delete_rows("Data", 3, 2)
    assert [book.display("Data", f"A{row}") for row in range(2, 7)] == ["1", "100", "1000", "10000", ""]
    assert book.display("Data", "C3") == "5.00"


def test_other_sheets(book):
    book.set("Report", "A3", 7)
    book.set("Report", "B5", "=A3+data!A3+'Q1 plan'!A3+'Data'!A4")
    book.insert_rows("DATA", 1)
    check(book, "Report", "B5", "=A3+data!A4+'Q1 plan'!A3+'Data'!A5", 117)
    book.insert_rows("Q1 plan", 1, 2)
    check(book, "Report", "B5", "=A3+data!A4+'Q1 plan'!A5+'Data'!A5", 117)
    book.delete_rows("q1 PLAN", 5)
    check(book, "Report", "B5", "=A3+data!A4+#REF!+'Data'!A5", Error.REF)


def test_names_follow(book):
    book.define("Costs", "Data!$A$3:$A$5")
    book.define("Q3_rate", "Q2!A4")
    book.set("Report", "A1", "=SUM(Costs)+Q3_rate")
    assert book.value("Report", "A1") == 1110
    book.delete_rows("Data", 3)
    assert (book.definition("Costs"), book.definition("Q3_rate")) == ("Data!$A$3:$A$4", "Q2!A4")
    check(book, "Report", "A1", "=SUM(Costs)+Q3_rate", 1100)


def test_name_of_deleted_cells(book):
    book.define("Rate", "Data!A3")
    book.set("Report", "A1", "=Rate*2")
    book.set("Report", "A2", "=SUM(Rate)")
    book.delete_rows("Data", 3)
    book.insert_rows("Data", 1)
    assert book.definition("Rate") == "#REF!"
    check(book, "Report", "A1", "=Rate*2", Error.REF)
    check(book, "Report", "A2", "=SUM(Rate)", Error.REF)


def test_values_that_depend_on_position(book):
    book.set("Data", "B4", "=ROW()")
    book.set("Data", "B5", "=ROW()")
    book.set("Report", "A1", "=Data!B4*2")
    book.set("Report", "A2", "=A1+1")
    assert (book.value("Report", "A2"), book.value("Data", "B5")) == (9, 5)
    book.insert_rows("Data", 1, 3)
    assert [book.value("Report", "A2"), book.value("Data", "B8"), book.value("Data", "B4")] == [15, 8, None]


def test_later_edits(book):
    book.set("Data", "A7", "=SUM(A2:A6)")
    assert book.value("Data", "A7") == 11111
    book.insert_rows("Data", 4)
    assert book.value("Data", "A8") == 11111
    book.set("Data", "A4", 5)
    assert book.value("Data", "A8") == 11116
    book.set("Data", "A7", None)
    assert book.value("Data", "A8") == 1116


def test_broken_formula_can_be_moved_and_copied(book):
    book.set("Data", "B6", "=IFERROR(A3,A4)")
    book.delete_rows("Data", 3)
    book.insert_rows("Data", 1)
    book.copy("Data", "B6", "B7")
    check(book, "Data", "B7", "=IFERROR(#REF!,A5)", 1000)


@pytest.mark.parametrize("operation", ["insert_rows", "delete_rows"])
def test_bad_arguments(book, operation):
    before = dumps(book)
    for at, count in [(0, 1), (2, 0), (3, -1), (5001, 1), (5000, 2)]:
        with pytest.raises(ValueError):
            getattr(book, operation)("Data", at, count)
    with pytest.raises(KeyError):
        getattr(book, operation)("Missing", 1)
    getattr(book, operation)("Data", 5000)
    assert dumps(book) == before


def test_end_of_the_sheet(book):
    book.set("Report", "A1", "=Data!A4999")
    book.set("Data", "A4999", 0)
    book.set_format("Data", "A5000", ".1f")
    before = dumps(book)
    with pytest.raises(ValueError):
        book.insert_rows("Data", 2, 2)
    assert dumps(book) == before
    book.insert_rows("Data", 2)
    check(book, "Report", "A1", "=Data!A5000", 0)
    assert book.display("Data", "A5000") == "0"
