import json
from decimal import Decimal

from invoicing import load_invoice, totals


def test_discount_and_tax():
    line = {"description": "Support", "quantity": 1.5, "unit_price": 80, "tax_percent": 20, "discount_percent": 10}
    result = totals(load_invoice(json.dumps({"number": "INV-1", "lines": [line]})))
    assert result.net == Decimal("108.00")
    assert result.total == Decimal("129.60")
