"""Masking keys in text, also where a server or a model has encoded them."""

import base64
import re
from collections.abc import Iterable, Iterator
from functools import cache
from html.entities import html5

MIN_SECRET_CHARS = 8  # shorter keys are placeholders such as "ollama", and masking them would garble ordinary words
_LONG_CHARS = 256  # a cloud's token has thousands, and every spelling of each letter would take seconds to compile


class Masker:
    def __init__(self, secrets: Iterable[str], stand_in: str = "[redacted]") -> None:
        self._stand_in = stand_in
        self._patterns: dict[str, re.Pattern[str]] = {}
        for secret in secrets:
            self.add(secret)

    def add(self, secret: str) -> None:
        """It may be called from one other thread, while `mask` is in use."""
        # A header may hold "Bearer KEY", and a server may echo KEY alone.
        parts = {part for part in (secret, *secret.split()[-1:]) if len(part) >= MIN_SECRET_CHARS}
        patterns = self._patterns | {part: re.compile(_pattern(part)) for part in parts - self._patterns.keys()}
        self._patterns = {part: patterns[part] for part in sorted(patterns, key=len, reverse=True)}

    def mask(self, text: str) -> str:
        for pattern in self._patterns.values():
            text = pattern.sub(self._stand_in, text)
        return text


def _pattern(secret: str) -> str:
    spelt = "".join(char if char.isalnum() and len(secret) > _LONG_CHARS else _spellings(char) for char in secret)
    forms = [spelt, secret.encode().hex(), secret.encode().hex().upper()]
    for encoded in _in_base64(secret):
        forms.append("".join(char if char.isalnum() else _spellings(char) for char in encoded))
    return "|".join(dict.fromkeys(forms))


@cache
def _spellings(char: str) -> str:
    """A pattern for the character as itself, or escaped for a URL, JSON or HTML, even more than once."""
    code = ord(char)
    digits = f"(?i:{code:02x})"
    entities = [f"#0{{0,4}}{code};", f"#[xX]0{{0,4}}{digits};"]
    entities += [name for name, value in html5.items() if value == char and name.endswith(";")]
    forms = [f"%(?:25){{0,3}}{digits}", rf"\\\\{{0,7}}(?:u00|x){digits}", f"&(?:amp;){{0,3}}(?:{'|'.join(entities)})"]
    if not char.isalnum():
        forms.append(rf"\\\\{{0,7}}{re.escape(char)}")
    if char in " +":  # a form's encoding turns one into the other
        forms += [" ", r"\+"]
    return f"(?:{'|'.join([*forms, re.escape(char)])})"


def _in_base64(secret: str) -> Iterator[str]:
    """Inside a longer text, a key can start at three places in a group. The edges depend on its neighbours."""
    for offset in range(3):
        data = bytes(offset) + secret.encode()
        start, end = (offset * 8 + 5) // 6, len(data) * 8 // 6
        for encode in (base64.b64encode, base64.urlsafe_b64encode):
            yield encode(data).decode()[start:end]
