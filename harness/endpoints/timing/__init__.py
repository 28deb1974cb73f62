"""Stamping bytes as they arrive, and turning the stamps into a turn's figures."""
