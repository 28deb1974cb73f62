from dataclasses import dataclass


@dataclass(frozen=True)
class Limits:
    """All limits are inclusive.

    header_bytes: one part's header block, not counting the CRLF CRLF that ends it.
    field_chars: the final text of one field, as the form reports it.
    parts: the number of parts in the request.
    """

    header_bytes: int = 2048
    field_chars: int = 65536
    parts: int = 100
