"""Which certificate authorities are trusted. Every connection asks here, so that they cannot disagree."""

import os
import ssl
from functools import cache

import httpx2

from harness.errors import UsageError


def ssl_context() -> ssl.SSLContext:
    """As the SDKs choose: SSL_CERT_FILE, else SSL_CERT_DIR, else the system's."""
    return _read_once(os.environ.get("SSL_CERT_FILE"), os.environ.get("SSL_CERT_DIR"))


@cache
def _read_once(file: str | None, folder: str | None) -> ssl.SSLContext:
    try:
        return httpx2.create_ssl_context()
    except OSError as error:
        cause = "it holds no certificate" if isinstance(error, ssl.SSLError) else error.strerror
        raise UsageError(
            f"{file or folder}: named by SSL_CERT_{'FILE' if file else 'DIR'}, but cannot be used ({cause}). "
            "Name certificates in PEM format, or unset it."
        ) from None
