from collections import namedtuple

Currency = namedtuple("Currency", "decimals pattern")

CURRENCIES = {
    "EUR": Currency(2, "{} €"),
    "JPY": Currency(0, "¥{}"),
    "KWD": Currency(3, "KD {}"),
    "USD": Currency(2, "${}"),
}


def lookup(code):
    try:
        return CURRENCIES[code]
    except KeyError:
        raise ValueError(f"unknown currency {code!r}") from None


def decimals(code):
    return lookup(code).decimals
