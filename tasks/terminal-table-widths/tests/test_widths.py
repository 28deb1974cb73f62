import random
import re
import unicodedata

import pytest
from gridprint import Column, Table, beside, from_records, highlight, truncate, width, wrap

RED, OFF, WIDE, DOTS = "\x1b[31m", "\x1b[0m", "\u6771", "\u2026"
ZERO = "\u0301\u0e31\u200d\u3099\u20dd"
LINK, UNLINK = "\x1b]8;;https://example.com/a b;[0m\x1b\\", "\x1b]8;;\x1b\\"
ESCAPE = r"\x1b\[[0-9;]*m|\x1b\]8;;[ -~]*\x1b\\"
PARTS = [
    LINK,
    UNLINK,
    "\x1b]8;;https://example.com/\\m\x1b\\",
    *"abcd    ",
    *ZERO,
    WIDE,
    WIDE,
    "\uff21",
    "\u3000",
    "\xa0",
    "\u00e9",
    RED,
    OFF,
    "\x1b[m",
    "\x1b[1m",
    "\x1b[38;5;214m",
]


def screen(text, closed=True):
    """What a terminal shows: lines of (glyph, (bold, colour, url))."""
    lines, plain = [[]], (False, None)
    style, url = plain, ""
    for token in re.findall(ESCAPE + "|.", text, re.S):
        if token.startswith("\x1b]"):
            url = token[5:-2]
        elif len(token) > 1:
            for code in re.findall("38;5;214|[0-9]+", token) or ["0"]:
                style = plain if code == "0" else (True, style[1]) if code == "1" else (style[0], code)
        elif token == "\n":
            lines.append([])
        elif token in ZERO and lines[-1]:
            lines[-1][-1] = (lines[-1][-1][0] + token, lines[-1][-1][1])
        else:
            lines[-1].append((token, (*style, url)))
    assert not closed or (style == plain and not url)
    return lines


def shown(lines):
    return [screen(line)[0] for line in lines]


def size(glyphs):
    return sum(0 if g[0] in ZERO else 2 if unicodedata.east_asian_width(g[0]) in "WF" else 1 for g, _ in glyphs)


def prefix(glyphs, columns):
    return max((glyphs[:n] for n in range(len(glyphs) + 1) if size(glyphs[:n]) <= columns), key=len)


def cut(glyphs, columns, ellipsis=DOTS):
    if size(glyphs) <= columns:
        return glyphs
    tail = screen(ellipsis)[0]
    tail = tail if size(tail) <= columns else []
    return prefix(glyphs, columns - size(tail)) + tail


def fill(glyphs, columns):
    lines = []
    while any(g != " " for g, _ in glyphs):
        while glyphs[0][0] == " ":
            glyphs = glyphs[1:]
        room = len(prefix(glyphs, columns))
        chars = [g for g, _ in glyphs] + [" "]
        end = max((n for n in range(1, room + 1) if chars[n] == " " and chars[n - 1] != " "), default=room)
        lines.append(glyphs[:end])
        glyphs = glyphs[end:]
    return lines or [[]]


def sample(rng):
    return "x" + "".join(rng.choices(PARTS, k=rng.randint(0, 18)))


@pytest.mark.parametrize(
    ("text", "expected"),
    [(WIDE * 2, 4), ("e\u0301", 1), ("\u304b\u3099", 2), ("\u0e01\u0e31", 1), ("\u0301a", 1), ("\x1b[1;31ma\x1b[m", 1)],
    ids=["wide", "accent", "wide-mark", "class-zero-mark", "leading-mark", "escapes"],
)
def test_width(text, expected):
    assert width(text) == expected


def test_random_wrap():
    rng = random.Random(1)
    for _ in range(200):
        text, columns = sample(rng) + rng.choice(["\n", "\n\n", " "]) + sample(rng), rng.randint(2, 9)
        assert shown(wrap(text, columns)) == [line for p in screen(text, False) for line in fill(p, columns)]


def test_random_truncate():
    rng = random.Random(2)
    for _ in range(200):
        text, columns, ellipsis = sample(rng), rng.randint(0, 12), rng.choice([DOTS, "...", WIDE, ""])
        assert shown([truncate(text, columns, ellipsis)]) == [cut(screen(text, False)[0], columns, ellipsis)]


@pytest.mark.parametrize("overflow", ["wrap", "truncate"])
def test_random_cells(overflow):
    rng = random.Random(3)
    for _ in range(40):
        head, cell = (sample(rng) + "\n" + sample(rng) for _ in range(2))
        align = rng.choice(["left", "right", "centre"])
        table = Table([Column(head, align, overflow=overflow)], max_width=14, border="ascii")
        table.add_row(cell)
        heads, cells = screen(head, False), screen(cell, False)
        columns = max(2, min(10, max(map(size, heads + cells))))
        body = [x for p in cells for x in (fill(p, columns) if overflow == "wrap" else [cut(p, columns)])]
        expected = []
        for line in [cut(p, columns) for p in heads] + body:
            spare = columns - size(line)
            left = {"left": 0, "right": spare, "centre": spare // 2}[align]
            expected.append(screen("| " + " " * left)[0] + line + screen(" " * (spare - left) + " |")[0])
        lines = table.render()
        assert shown(lines[1:3] + lines[4:-1]) == expected
        assert table.render(colour=False) == [re.sub(ESCAPE, "", line) for line in lines]


def test_title_and_wide_header():
    lines = Table([WIDE * 2, "a"], title=RED + WIDE * 2, border="ascii").render()
    assert shown(lines[:3]) == shown([f"    {RED}{WIDE * 2}{OFF}     ", "+------+----+", f"| {WIDE * 2} | a  |"])


def test_clipped_records():
    lines = from_records([{"k": f"{RED}{WIDE * 3}\nabcd{OFF}"}], clip=4, border="ascii").render()
    assert shown(lines[3:5]) == shown([f"| {RED}{WIDE}{OFF}{DOTS}  |", f"| {RED}abcd{OFF} |"])


def test_the_ellipsis_is_unstyled():
    assert shown([truncate(LINK + "abcdef", 3, RED + ".")]) == shown([f"{LINK}ab{UNLINK}."])


def test_clipped_link():
    lines = from_records([{"k": f"{LINK}abcdef\n{OFF}ab"}], clip=4, border="ascii").render()
    assert shown(lines[3:5]) == shown([f"| {LINK}abc{UNLINK}{DOTS} |", f"| {LINK}ab{UNLINK}   |"])


def test_random_highlight():
    rng = random.Random(4)
    parts = [*"ssSa\xdf\xdf\u0301\n", WIDE, RED, OFF, LINK, UNLINK, "\x1b[1m"]
    for _ in range(200):
        text = "".join(rng.choices(parts, k=12))
        needle = rng.choice(["s", "ss", "\xdf", "sS", "sa", "s\u0301", "m", "1", ""])
        expected = screen(text, False)
        for line in expected:
            for end in range(len(line) + 1):
                for start in range(end):
                    if "".join(g for g, _ in line[start:end]).casefold() == needle.casefold():
                        line[start:end] = [(g, (bold, "32", url)) for g, (bold, _, url) in line[start:end]]
        assert shown(highlight(text, needle, "green").split("\n")) == expected


def test_random_beside():
    rng = random.Random(5)
    for _ in range(30):
        blocks = ["\n".join(sample(rng) for _ in range(rng.randint(1, 3))) for _ in range(3)]
        stacks = [screen(block, False) for block in blocks]
        expected = [[] for _ in range(max(map(len, stacks)))]
        for stack in stacks:
            for row, line in zip(expected, [*stack, [], []], strict=False):
                row += line + screen(" " * (max(map(size, stack)) - size(line) + 1))[0]
        assert shown(beside(blocks, gap=1)) == [row[:-1] for row in expected]
