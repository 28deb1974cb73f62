class BillingError(Exception):
    """The operation was refused."""
