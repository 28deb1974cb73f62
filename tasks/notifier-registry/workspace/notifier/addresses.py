import re

from .model import InvalidAddress, UnknownChannel

EMAIL = re.compile(r"[^@\s]+@[^@\s]+\.[a-z]+", re.IGNORECASE)
PHONE = re.compile(r"\+[0-9]{8,15}")


def check_address(channel, address):
	"""Raise unless the channel can deliver to this address."""
	if channel == "email":
		valid = EMAIL.fullmatch(address)
	elif channel == "sms":
		valid = PHONE.fullmatch(address)
	elif channel == "webhook":
		valid = address.startswith("https://")
	else:
		raise UnknownChannel(channel)
	if not valid:
		raise InvalidAddress(channel, address)
