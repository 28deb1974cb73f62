"""Relays events to a customer's webhook receiver."""
