from .model import UnknownChannel

_channels = {}


def register(name, *, is_valid, render):
	if name in _channels:
		raise ValueError(f"channel already registered: {name}")
	_channels[name] = {"is_valid": is_valid, "render": render}


def lookup(name):
	if name not in _channels:
		raise UnknownChannel(name)
	return _channels[name]


def unregister(name):
	lookup(name)
	del _channels[name]


def names():
	return sorted(_channels)
