from .billing import Billing
from .coupons import Coupon
from .errors import BillingError

__all__ = ["Billing", "BillingError", "Coupon"]
