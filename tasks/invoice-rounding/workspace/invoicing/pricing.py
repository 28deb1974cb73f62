from decimal import Decimal

from .model import Totals

CENT = Decimal("0.01")
ZERO = Decimal("0.00")


def to_cents(amount):
    return amount.quantize(CENT)


def line_net(line):
    gross = line.quantity * line.unit_price
    return to_cents(gross * (100 - line.discount_percent) / 100)


def totals(invoice):
    net = ZERO
    tax_by_rate = {}
    for line in invoice.lines:
        amount = line_net(line)
        rate = line.tax_percent
        net += amount
        tax_by_rate[rate] = tax_by_rate.get(rate, ZERO) + to_cents(amount * rate / 100)
    return Totals(net, tax_by_rate, net + sum(tax_by_rate.values()))
