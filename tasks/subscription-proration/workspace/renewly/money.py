def share(cents, part, whole):
    """cents x part / whole, rounded half up. No argument may be negative."""
    return (2 * cents * part + whole) // (2 * whole)


def format_cents(cents):
    units, rest = divmod(abs(cents), 100)
    return f"{'-' if cents < 0 else ''}{units}.{rest:02d}"
