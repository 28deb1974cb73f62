"""A small self-hosted help desk."""
