from .invoices import Invoice


class Ledger:
    def __init__(self):
        self.invoices = {}
        self.credit = {}

    def issue(self, key, sub, dated, lines):
        """Record an invoice. The key is also the payment processor's idempotency key."""
        if key not in self.invoices:
            total = sum(line.amount for line in lines)
            balance = self.credit.get(sub.customer, 0)
            used = min(balance, max(total, 0))
            self.credit[sub.customer] = balance - used + max(-total, 0)
            self.invoices[key] = Invoice(key, sub.id, dated, tuple(lines), used)
        return self.invoices[key]

    def of(self, subscription_id):
        return [invoice for invoice in self.invoices.values() if invoice.subscription == subscription_id]
