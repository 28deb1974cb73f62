from decimal import ROUND_HALF_UP, Decimal

# The places we price in. Everything else has two.
PLACES = {"JPY": 0, "KRW": 0, "ISK": 0, "HUF": 0, "KWD": 3, "BHD": 3}


def rounded(amount, currency):
    return amount.quantize(Decimal(1).scaleb(-PLACES.get(currency, 2)), ROUND_HALF_UP)
