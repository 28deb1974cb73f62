"""Middleware for the public API.

An app is a callable: app(environ, start_response) calls start_response(status, headers), where headers is a list of
(name, value) pairs, and returns an iterable of bytes.
"""
