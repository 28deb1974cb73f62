from .currencies import decimals


class RefundRefused(Exception):
    pass


def refund(order, sku, units=1):
    """Record the return of some units, and give the amount to pay back."""
    line = order.line(sku)
    if line.category == "voucher":
        raise RefundRefused("vouchers cannot be returned")
    if not 0 < units <= line.quantity - line.refunded_units:
        raise RefundRefused(f"cannot return {units} of {sku}")
    amount = round(line.total / line.quantity * units, decimals(order.currency))
    line.refunded_units += units
    return amount
