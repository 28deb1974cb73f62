from . import registry
from .addresses import check_address
from .model import InvalidAddress, UnknownChannel


def send(transport, channel, address, alert):
	"""Hand one alert to `transport(channel, payload)` and return the payload."""
	check_address(channel, address)
	payload = registry.lookup(channel)["render"](address, alert)
	transport(channel, payload)
	return payload


def broadcast(transport, subscriptions, alert):
	"""Send to every (channel, address). Returns the reasons for those that were left out."""
	problems = []
	for channel, address in subscriptions:
		try:
			send(transport, channel, address, alert)
		except (InvalidAddress, UnknownChannel) as error:
			problems.append(str(error))
	return problems
