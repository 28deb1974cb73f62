from .accounts import DEBIT
from .money import format_cents


def trial_balance(journal):
    """Debits less credits over the whole journal. Monitoring alerts when this is not zero."""
    return sum(p.amount if p.side == DEBIT else -p.amount for entry in journal for p in entry.postings)


def statement(journal, account):
    """One line for each entry that touches the account, with a running balance."""
    lines = []
    balance = 0
    for entry in journal:
        changes = [p.change for p in entry.postings if p.account == account]
        if changes:
            balance += sum(changes)
            lines.append(f"{entry.id} {entry.kind} {entry.ref} {format_cents(sum(changes))} {format_cents(balance)}")
    return lines
