from . import adjustments, disputes, payouts, refunds, reports, sales
from .errors import OrderStateError
from .journal import Journal
from .orders import Order, Orders
from .pricing import Pricing


class Books:
    def __init__(self):
        self.journal = Journal()
        self._orders = Orders()
        self._pricing = Pricing()

    def set_commission(self, seller_id, points):
        self._pricing.set_rate(seller_id, points)

    def sale(self, order_id, seller_id, price, tax=0):
        if order_id in self._orders:
            raise OrderStateError(f"order {order_id} already exists")
        order = Order(order_id, seller_id, price, tax)
        entry = sales.record_sale(self.journal, self._pricing, order)
        self._orders.add(order)
        return entry

    def refund(self, order_id, amount):
        return refunds.refund(self.journal, self._orders.get(order_id), amount)

    def void_refund(self, entry_id):
        return refunds.void(self.journal, self._orders, entry_id)

    def dispute(self, order_id):
        return disputes.open_dispute(self.journal, self._orders.get(order_id))

    def win_dispute(self, order_id):
        return disputes.win_dispute(self.journal, self._orders.get(order_id))

    def goodwill(self, order_id, amount):
        return adjustments.goodwill(self.journal, self._orders.get(order_id), amount)

    def penalty(self, order_id, amount):
        return adjustments.penalty(self.journal, self._orders.get(order_id), amount)

    def pay_out(self, seller_id):
        return payouts.pay_out(self.journal, seller_id)

    def refundable(self, order_id):
        return self._orders.get(order_id).refundable

    def balance(self, account):
        return self.journal.balance(account)

    def trial_balance(self):
        return reports.trial_balance(self.journal)

    def statement(self, account):
        return reports.statement(self.journal, account)
