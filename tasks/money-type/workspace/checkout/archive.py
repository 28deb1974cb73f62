import json

from .order import Line, Order

_PLAIN = ("sku", "category", "quantity", "refunded_units")
_AMOUNTS = ("gross", "discount", "tax")


def dumps(order):
    lines = []
    for line in order.lines:
        record = {name: getattr(line, name) for name in _PLAIN}
        record.update({name: getattr(line, name) for name in _AMOUNTS})
        lines.append(record)
    return json.dumps({"currency": order.currency, "lines": lines, "shipping": order.shipping})


def loads(text):
    data = json.loads(text)
    lines = []
    for record in data["lines"]:
        fields = {name: record[name] for name in _PLAIN}
        fields.update({name: record[name] for name in _AMOUNTS})
        lines.append(Line(**fields))
    return Order(data["currency"], lines, data["shipping"])
