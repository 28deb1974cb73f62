"""Wholesale orders of a plant nursery. Amounts are in cents."""
