"""Shelf labels for the library."""
