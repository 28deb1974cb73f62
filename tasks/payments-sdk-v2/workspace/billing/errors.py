class BillingError(Exception):
    """Raised as is when Paylane refuses a request for a reason with no class below."""


class Declined(BillingError):
    def __init__(self, reason):
        super().__init__(reason)
        self.reason = reason


class ProviderDown(BillingError):
    pass


class UnknownPayment(BillingError):
    """There is no successful payment with this id."""


class OverRefund(BillingError):
    """More was asked for than is left, or nothing is left."""
