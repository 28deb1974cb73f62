"""The finance export. It is only run for periods that ended at least an hour ago."""

from itertools import count

from .records import receipt


def statement(client, call, start, end):
    receipts = []
    for page in count(1):
        charges = call(client.charges, start, end, page)
        if not charges:
            return receipts
        receipts.extend(receipt(charge) for charge in charges)
