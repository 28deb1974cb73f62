import pytest

from gridcalc import Error, Workbook, dumps, loads


@pytest.fixture
def book():
    book = Workbook()
    book.add_sheet("Data")
    book.set("Data", "A1", 4)
    book.set("Data", "A2", "=A1 * 2")
    return book


def test_recalculates(book):
    assert book.value("Data", "A2") == 8
    book.set("Data", "A1", "four")
    assert book.value("Data", "A2") is Error.VALUE


def test_copy(book):
    book.set("Data", "B1", "=A1+$A$1")
    book.copy("Data", "B1", "B2")
    assert book.content("Data", "B2") == "=A2+$A$1"


def test_names_survive_saving(book):
    book.define("Costs", "Data!A1:A2")
    book.set("Data", "B1", "=SUM(costs)")
    assert loads(dumps(book)).value("Data", "B1") == 12
