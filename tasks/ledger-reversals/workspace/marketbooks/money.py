from .errors import AmountError


def require_positive(amount):
    if not isinstance(amount, int) or amount <= 0:
        raise AmountError(f"expected a positive number of cents, got {amount!r}")


def basis_points(amount, points):
    """`points` hundredths of a percent of amount, rounded half up."""
    return (amount * points + 5000) // 10000


def allocate(amount, weights):
    """Divide amount between the keys of weights, by largest remainder. The parts add up to amount."""
    total = sum(weights.values())
    parts = {key: amount * weight // total for key, weight in weights.items()}
    by_remainder = sorted(weights, key=lambda key: -(amount * weights[key] % total))
    for key in by_remainder[: amount - sum(parts.values())]:
        parts[key] += 1
    return parts


def format_cents(amount):
    whole, cents = divmod(abs(amount), 100)
    return f"{'-' if amount < 0 else ''}{whole}.{cents:02d}"
