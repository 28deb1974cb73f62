from . import accounts
from .errors import AmountError
from .money import basis_points

DEFAULT_COMMISSION = 1250
DISPUTE_FEE = 1500


class Pricing:
    """Commission rates, in basis points of the price before tax."""

    def __init__(self):
        self._rates = {}

    def set_rate(self, seller_id, points):
        if not 0 <= points <= 10000:
            raise AmountError(f"commission out of range: {points}")
        self._rates[seller_id] = points

    def shares(self, order):
        commission = basis_points(order.price, self._rates.get(order.seller_id, DEFAULT_COMMISSION))
        return {
            accounts.seller(order.seller_id): order.price - commission,
            accounts.COMMISSION: commission,
            accounts.TAX: order.tax,
        }
