import json

from .currencies import decimals
from .money import Money
from .order import Line, Order

_PLAIN = ("sku", "category", "quantity", "refunded_units")
_AMOUNTS = ("gross", "discount", "tax")


def _amount(number, currency):
    return Money(round(number * 10 ** decimals(currency)), currency)


def dumps(order):
    lines = []
    for line in order.lines:
        record = {name: getattr(line, name) for name in _PLAIN}
        record.update({name: float(getattr(line, name).major) for name in _AMOUNTS})
        lines.append(record)
    return json.dumps({"currency": order.currency, "lines": lines, "shipping": float(order.shipping.major)})


def loads(text):
    data = json.loads(text)
    lines = []
    for record in data["lines"]:
        fields = {name: record[name] for name in _PLAIN}
        fields.update({name: _amount(record[name], data["currency"]) for name in _AMOUNTS})
        lines.append(Line(**fields))
    return Order(data["currency"], lines, _amount(data["shipping"], data["currency"]))
