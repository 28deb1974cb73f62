from dataclasses import dataclass


@dataclass(frozen=True)
class Alert:
	title: str
	body: str
	severity: str = "info"


class UnknownChannel(LookupError):
	def __init__(self, name):
		super().__init__(f"unknown channel: {name}")


class InvalidAddress(ValueError):
	def __init__(self, channel, address):
		super().__init__(f"invalid {channel} address: {address}")
