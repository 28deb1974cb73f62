"""Carrying a request and its answer: HTTP with server-sent events, or a WebSocket."""
