import re

# U+00A0, as in "10 km", holds a word together.
_WORD = re.compile(r"( *)([^ ]+)")


def wrap(text, columns):
    if columns < 2:
        raise ValueError("need at least 2 columns")
    return [line for paragraph in text.split("\n") for line in _fill(paragraph, columns)]


def _fill(paragraph, columns):
    lines, line = [], ""
    for gap, word in _WORD.findall(paragraph):
        if line and len(line + gap + word) <= columns:
            line += gap + word
            continue
        if line:
            lines.append(line)
        while len(word) > columns:
            lines.append(word[:columns])
            word = word[columns:]
        line = word
    return [*lines, line]
