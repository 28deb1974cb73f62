"""The signature header: ``t=<unix seconds>,v1=<hex HMAC-SHA256 of "<t>.<body>">``."""

import hashlib
import hmac


class MalformedHeader(ValueError):
    pass


def sign(secret, timestamp, body):
    return hmac.new(secret.encode(), b"%d.%s" % (timestamp, body), hashlib.sha256).hexdigest()


def parse_header(header):
    """Entries of schemes we do not know are ignored."""
    fields = {}
    for part in header.split(","):
        key, _, value = part.strip().partition("=")
        fields[key] = value
    try:
        return int(fields["t"]), fields["v1"]
    except (KeyError, ValueError):
        raise MalformedHeader from None


def matches(secret, timestamp, body, signature):
    return hmac.compare_digest(sign(secret, timestamp, body).encode(), signature.encode())
