from decimal import Decimal

from .money import Money

# By region and product category. "*" is the standard rate.
RATES = {
    "DE": {"*": 0.19, "book": 0.07, "food": 0.07, "voucher": 0},
    "FR": {"*": 0.2, "book": 0.055, "food": 0.055, "voucher": 0},
    "JP": {"*": 0.1, "food": 0.08, "voucher": 0},
    "KW": {"*": 0},
    "US-CA": {"*": 0.0725, "food": 0, "voucher": 0},
}


def rate_for(region, category):
    try:
        rates = RATES[region]
    except KeyError:
        raise ValueError(f"we do not sell to {region}") from None
    return rates.get(category, rates["*"])


def apply_tax(order, region):
    by_rate = {}
    for line in order.lines:
        by_rate.setdefault(rate_for(region, line.category), []).append(line)
    for rate, lines in by_rate.items():
        base = sum((line.net for line in lines), Money(0, order.currency))
        if not base:
            continue
        due = base * Decimal(str(rate))
        for line, share in zip(lines, due.allocate([line.net.minor for line in lines])):
            line.tax = share
