import re
from typing import NamedTuple

from .errors import QueryError

KEYWORDS = ("AND", "OR", "NOT")
PUNCTUATION = "():="
WORD = re.compile(r'''[^\s"'():=~]+''')
OLD_WORD = re.compile(r'''[^\s"'():=]+''')
STRING = re.compile(r'"(?:[^"\\]|\\.)*"' + r"|'(?:[^'\\]|\\.)*'", re.DOTALL)
ESCAPES = {"\\": "\\", '"': '"', "'": "'", "n": "\n"}


class Token(NamedTuple):
    kind: str
    text: str


def unescape(body):
    def replace(match):
        if match[1] not in ESCAPES:
            raise QueryError(f"unknown escape \"\\{match[1]}\"")
        return ESCAPES[match[1]]

    return re.sub(r"\\(.)", replace, body, flags=re.DOTALL)


def tokenize(text, wildcards=True):
    """Without `wildcards`, ~ is an ordinary character. Quoted patterns keep their escapes."""
    word, punctuation = (WORD, PUNCTUATION + "~") if wildcards else (OLD_WORD, PUNCTUATION)
    tokens, position = [], 0
    while position < len(text):
        char = text[position]
        if char.isspace():
            position += 1
        elif char in punctuation:
            tokens.append(Token(char, char))
            position += 1
        elif char in "\"'":
            match = STRING.match(text, position)
            if not match:
                raise QueryError(f"the {char} isn't closed")
            body = match[0][1:-1]
            tokens.append(Token("string", body if tokens and tokens[-1].kind == "~" else unescape(body)))
            position = match.end()
        else:
            match = word.match(text, position)
            tokens.append(Token(match[0] if match[0] in KEYWORDS else "word", match[0]))
            position = match.end()
    return [*tokens, Token("end", "")]
