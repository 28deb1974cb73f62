from decimal import ROUND_HALF_UP, Decimal

from .model import Totals

CENT = Decimal("0.01")
ZERO = Decimal("0.00")


def to_cents(amount):
    return amount.quantize(CENT, rounding=ROUND_HALF_UP)


def line_net(line):
    gross = line.quantity * line.unit_price
    return to_cents(gross * (100 - line.discount_percent) / 100)


def totals(invoice):
    net_by_rate = {}
    for line in invoice.lines:
        rate = line.tax_percent
        net_by_rate[rate] = net_by_rate.get(rate, ZERO) + line_net(line)
    net = sum(net_by_rate.values(), ZERO)
    tax_by_rate = {rate: to_cents(amount * rate / 100) for rate, amount in net_by_rate.items()}
    return Totals(net, tax_by_rate, net + sum(tax_by_rate.values()))
