from .currencies import decimals

# Base fee, price per kilogram, and the net from which shipping is free.
TARIFFS = {
    "EUR": ("3.90", "1.10", "50.00"),
    "JPY": ("500", "150", "8000"),
    "KWD": ("1.250", "0.375", "20.000"),
    "USD": ("4.99", "1.50", "60.00"),
}


def shipping_fee(order, grams):
    base, per_kilogram, free_from = (float(text) for text in TARIFFS[order.currency])
    if not grams or order.net >= free_from:
        return 0.0
    return round(base + per_kilogram * grams / 1000, decimals(order.currency))
