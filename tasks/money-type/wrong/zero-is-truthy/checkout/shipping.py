from decimal import Decimal

from .money import Money

# Base fee, price per kilogram, and the net from which shipping is free.
TARIFFS = {
    "EUR": ("3.90", "1.10", "50.00"),
    "JPY": ("500", "150", "8000"),
    "KWD": ("1.250", "0.375", "20.000"),
    "USD": ("4.99", "1.50", "60.00"),
}


def shipping_fee(order, grams):
    base, per_kilogram, free_from = (Money.parse(text, order.currency) for text in TARIFFS[order.currency])
    if not grams or order.net >= free_from:
        return Money(0, order.currency)
    return base + per_kilogram * (Decimal(grams) / 1000)
