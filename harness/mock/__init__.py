"""Simulated endpoints: a real server whose model follows a seeded script. It shares no wire code with the client."""

from harness.mock.process import model_name, running_mock, seed_headers

__all__ = ["model_name", "running_mock", "seed_headers"]
