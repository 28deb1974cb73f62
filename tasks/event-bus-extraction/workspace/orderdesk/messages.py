def confirmation(order, points):
    text = f"Order {order.id} is confirmed. Total: {order.total / 100:.2f}."
    return f"{text} You earned {points} points." if points else text


def backordered(order):
    return f"Order {order.id} is waiting for stock. You have not been charged."


def cancellation(order, reason):
    return f"Order {order.id} was cancelled: {reason}."
