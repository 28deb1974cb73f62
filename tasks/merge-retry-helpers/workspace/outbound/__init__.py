"""Calls from the billing service to the outside world."""


class DeliveryFailed(Exception):
    """A message could not be handed to the mail relay."""


class Throttled(Exception):
    """The remote side asked us to slow down."""
