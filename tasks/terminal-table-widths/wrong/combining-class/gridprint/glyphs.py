import re
import unicodedata
from typing import NamedTuple

from .styles import ESCAPE, RESET

_TOKEN = re.compile(ESCAPE.pattern + "|.", re.S)
_LINK = "\x1b]8;;{}\x1b\\"


class Glyph(NamedTuple):
    text: str
    width: int
    style: str
    url: str


def parse(text):
    """The lines of the text, each a list of glyphs."""
    lines, style, url = [[]], "", ""
    for token in _TOKEN.findall(text):
        line = lines[-1]
        if token.startswith("\x1b]"):
            url = token[5:-2]
        elif len(token) > 1:
            style = "" if token[2:-1] in ("", "0") else style + token
        elif token == "\n":
            lines.append([])
        elif not unicodedata.combining(token):
            line.append(Glyph(token, 2 if unicodedata.east_asian_width(token) in ("W", "F") else 1, style, url))
        elif line:
            line[-1] = line[-1]._replace(text=line[-1].text + token)
        else:
            line.append(Glyph(token, 0, style, url))
    return lines


def size(glyphs):
    return sum(glyph.width for glyph in glyphs)


def take(glyphs, columns):
    for index, glyph in enumerate(glyphs):
        columns -= glyph.width
        if columns < 0:
            return glyphs[:index]
    return glyphs


def show(glyphs):
    out, style, url = "", "", ""
    for glyph in glyphs:
        if glyph.url != url:
            url = glyph.url
            out += _LINK.format(url)
        if glyph.style != style:
            out += (RESET if style else "") + glyph.style
            style = glyph.style
        out += glyph.text
    return out + (RESET if style else "") + (_LINK.format("") if url else "")


def split_lines(text):
    """Lines that stand alone, with the styles carried over from one to the next."""
    return [show(line) for line in parse(text)]
