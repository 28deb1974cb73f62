from .money import rounded
from .records import receipt


def pay(client, call, order_id, amount, currency, card):
    return receipt(call(client.charge, str(rounded(amount, currency)), currency, card, order_id))
