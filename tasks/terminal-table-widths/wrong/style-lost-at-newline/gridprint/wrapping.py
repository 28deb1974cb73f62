from itertools import groupby

from .glyphs import parse, show, size, take


def wrap(text, columns):
    if columns < 2:
        raise ValueError("need at least 2 columns")
    return [show(line) for paragraph in parse(text) for line in _fill(paragraph, columns)]


def _fill(paragraph, columns):
    lines, line, gap = [], [], []
    for is_gap, run in groupby(paragraph, key=lambda glyph: glyph.text == " "):
        word = list(run)
        if is_gap:
            gap = word
            continue
        if line and size(line + gap + word) <= columns:
            line += gap + word
            continue
        if line:
            lines.append(line)
        while size(word) > columns:
            lines.append(take(word, columns))
            word = word[len(lines[-1]) :]
        line = word
    return [*lines, line]
