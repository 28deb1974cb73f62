import re

from . import payloads, registry
from .model import InvalidAddress

EMAIL = re.compile(r"[^@\s]+@[^@\s]+\.[a-z]+", re.IGNORECASE)
PHONE = re.compile(r"\+[0-9]{8,15}")

registry.register("email", is_valid=EMAIL.fullmatch, render=payloads.email_payload)
registry.register("sms", is_valid=PHONE.fullmatch, render=payloads.sms_payload)
registry.register("webhook", is_valid=lambda url: url.startswith("https://"), render=payloads.webhook_payload)


def check_address(channel, address):
	"""Raise unless the channel can deliver to this address."""
	if not registry.lookup(channel)["is_valid"](address):
		raise InvalidAddress(channel, address)
