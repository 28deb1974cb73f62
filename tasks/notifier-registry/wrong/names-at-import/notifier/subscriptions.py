from . import registry
from .addresses import check_address

CHANNELS = registry.names()


def parse_subscriptions(text):
	"""Read a team's subscription file: one `channel address` a line, # for comments."""
	subscriptions = []
	for number, line in enumerate(text.splitlines(), start=1):
		line = line.strip()
		if not line or line.startswith("#"):
			continue
		channel, _, address = line.partition(" ")
		if channel not in CHANNELS:
			raise ValueError(f"line {number}: channel must be one of {', '.join(CHANNELS)}")
		check_address(channel, address.strip())
		subscriptions.append((channel, address.strip()))
	return subscriptions
