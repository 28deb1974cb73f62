from decimal import ROUND_HALF_UP, Decimal

from paylane.v2 import exponent

# The places we price in. Everything else has two.
PLACES = {"JPY": 0, "KRW": 0, "ISK": 0, "HUF": 0, "KWD": 3, "BHD": 3}


def rounded(amount, currency):
    return amount.quantize(Decimal(1).scaleb(-PLACES.get(currency, 2)), ROUND_HALF_UP)


def to_wire(amount, currency):
    return int(rounded(amount, currency).scaleb(exponent(currency.lower())))


def from_wire(amount, currency):
    return Decimal(amount).scaleb(-exponent(currency))
