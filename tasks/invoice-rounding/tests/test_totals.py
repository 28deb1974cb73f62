import json
from decimal import Decimal

import pytest
from invoicing import Invoice, Line, load_invoice, totals


def bill(*rows):
    fields = ("quantity", "unit_price", "tax_percent", "discount_percent")
    lines = [{"description": "Item", **dict(zip(fields, row, strict=False))} for row in rows]
    return totals(load_invoice(json.dumps({"number": "INV-9", "lines": lines})))


CASES = {
    "INV-2041": ([(2.5, 40.05, 0)], "100.13"),
    "INV-2077": ([(1, 1.005, 0)], "1.01"),
    "INV-2102": ([(1, 10.03, 20), (1, 10.03, 20)], "24.07"),
    "strings": ([("2.5", "40.05", "0")], "100.13"),
    "fractional-quantity": ([(0.3, "0.25", 0)], "0.08"),
    "fractional-discount": ([(1, 5, 0, 0.1)], "5.00"),
    "fractional-tax-rate": ([(1, 5, 8.1)], "5.41"),
    "credit": ([(-2.5, 40.05, 0)], "-100.13"),
    "credit-tax": ([(-1, 0.5, 5)], "-0.53"),
    "four-decimal-price": ([(1000, 0.0125, 0)], "12.50"),
    "just-under-half": ([(1, 1.0049, 0)], "1.00"),
    "line-rounded-once": ([(1, 1.005, 0, 50)], "0.50"),
    "each-line-rounded": ([(1, 1.004, 0)] * 3, "3.00"),
    "each-rate-rounded": ([(1, 0.1, 5), (1, 0.05, 10)], "0.17"),
}


@pytest.mark.parametrize("case", CASES)
def test_total(case):
    rows, expected = CASES[case]
    assert bill(*rows).total == Decimal(expected)


def test_breakdown_groups_a_rate_however_it_is_written():
    result = bill((1, 10.05, 8.1), (1, 3, 20), (1, 10.05, "8.10"))
    assert result.net == Decimal("23.10")
    assert result.tax_by_rate == {Decimal("8.1"): Decimal("1.63"), Decimal(20): Decimal("0.60")}
    assert result.total == Decimal("25.33")


def test_invoice_built_in_code():
    line = Line("Item", Decimal(1), Decimal("0.125"), Decimal(0))
    assert totals(Invoice("INV-9", (line,))).total == Decimal("0.13")


def test_bad_input_is_still_rejected():
    with pytest.raises(ValueError):
        bill()
    with pytest.raises(ValueError):
        bill((1, 1, 0, 100.5))
