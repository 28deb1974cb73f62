"""Pricing, payment and refunds for the web shop."""
