from decimal import Decimal

from .money import rounded
from .records import Credit


def refundable(client, call, payment_id):
    charge = call(client.get_charge, payment_id)
    return Decimal(charge["amount"]) - Decimal(charge["refunded"])


def refund(client, call, payment_id, ticket_id, amount):
    if amount is not None:
        currency = call(client.get_charge, payment_id)["currency"]
        amount = str(rounded(amount, currency))
    made = call(client.refund, payment_id, ticket_id, amount)
    return Credit(made["id"], Decimal(made["amount"]))
