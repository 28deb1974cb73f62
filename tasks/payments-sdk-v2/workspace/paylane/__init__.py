"""Paylane SDK 2.3.0. The clients are in paylane.v1 and paylane.v2."""
