from .dispatch import broadcast, send
from .model import Alert, InvalidAddress, UnknownChannel
from .subscriptions import parse_subscriptions

__all__ = ["Alert", "InvalidAddress", "UnknownChannel", "broadcast", "parse_subscriptions", "send"]
