from .glyphs import parse, show, size, take
from .measure import width
from .styles import strip


def truncate(text, columns, ellipsis="…"):
    glyphs = parse(text)[0]
    if size(glyphs) <= columns:
        return show(glyphs)
    if width(ellipsis) > columns:
        ellipsis = ""
    return show(take(glyphs, columns - width(ellipsis))) + strip(ellipsis)
