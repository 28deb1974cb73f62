from .coupons import apply_coupon
from .money import Money
from .order import Line, Order
from .shipping import shipping_fee
from .tax import apply_tax


def price(cart, region, coupon=None):
    """Turn a cart into an order. An empty cart gives an order for nothing, which the basket page shows."""
    zero = Money(0, cart.currency)
    lines = [
        Line(product.sku, product.category, quantity, product.price * quantity, zero, zero)
        for product, quantity in cart.entries()
    ]
    order = Order(cart.currency, lines, zero)
    if coupon:
        apply_coupon(order, coupon)
    apply_tax(order, region)
    order.shipping = shipping_fee(order, cart.grams())
    return order
