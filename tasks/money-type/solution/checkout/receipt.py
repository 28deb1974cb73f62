from .currencies import lookup

WIDTH = 32


def _row(label, amount, currency, sign=""):
    decimals, pattern = lookup(currency)
    text = sign + pattern.format(f"{amount.major:,.{decimals}f}")
    return label + text.rjust(WIDTH - len(label))


def render(order):
    currency = order.currency
    rows = [_row(f"{line.quantity} x {line.sku}", line.gross, currency) for line in order.lines]
    rows.append("-" * WIDTH)
    if order.discount:
        rows.append(_row("Discount", order.discount, currency, "-"))
    if order.shipping:
        rows.append(_row("Shipping", order.shipping, currency))
    rows.append(_row("Tax", order.tax, currency))
    rows.append(_row("Total", order.total, currency))
    return "\n".join(rows)
