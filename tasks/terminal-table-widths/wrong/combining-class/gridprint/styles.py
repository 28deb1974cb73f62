import re

RESET = "[0m"
CODES = {"bold": "1", "underline": "4", "red": "31", "green": "32", "amber": "38;5;214"}
ESCAPE = re.compile("\\[[0-9;]*m" + r"|\x1b\]8;;[ -~]*\x1b\\")


def paint(text, *names):
    return "".join(f"[{CODES[name]}m" for name in names) + text + RESET


def link(text, url):
    """Text that can be clicked."""
    return f"\x1b]8;;{url}\x1b\\{text}\x1b]8;;\x1b\\"


def strip(text):
    """The text without its escapes, for logs and pipes."""
    return ESCAPE.sub("", text)
