from .money import Money


class RefundRefused(Exception):
    pass


def refund(order, sku, units=1):
    """Record the return of some units, and give the amount to pay back."""
    line = order.line(sku)
    if line.category == "voucher":
        raise RefundRefused("vouchers cannot be returned")
    if not 0 < units <= line.quantity - line.refunded_units:
        raise RefundRefused(f"cannot return {units} of {sku}")
    shares = line.total.allocate([1] * line.quantity)[line.refunded_units :]
    amount = sum(shares[:units], Money(0, order.currency))
    line.refunded_units += units
    return amount
