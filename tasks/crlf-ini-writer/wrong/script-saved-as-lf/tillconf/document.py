import re

SECTION = re.compile(r"\s*\[([^\]]+)\]")
OPTION = re.compile(r"(\s*([^;=\s][^=]*?)\s*=[ \t]*)(.*)")


class Document:
    """An INI file that keeps its comments and layout. Names are not case-sensitive."""

    def __init__(self, text):
        parts = re.split(r"(\r?\n)", text)
        self._lines, self._endings = parts[::2], parts[1::2]
        self._newline = self._endings[0] if self._endings else "\r\n"
        if self._lines[-1]:
            self._endings.append("")
        else:
            self._lines.pop()

    def get(self, section, key):
        _, match = self._find(section, key)
        return match[3].strip() if match else None

    def set(self, section, key, value):
        index, match = self._find(section, key)
        if match:
            self._lines[index] = f"{match[1]}{value}"
        elif index is not None:
            self._insert(index + 1, f"{key}={value}")
        else:
            self._insert(len(self._lines), f"[{section}]")
            self._insert(len(self._lines), f"{key}={value}")

    def render(self):
        return "".join(line + ending for line, ending in zip(self._lines, self._endings))

    def _insert(self, index, line):
        if index and not self._endings[index - 1]:
            self._endings[index - 1] = self._newline
        self._lines.insert(index, line)
        self._endings.insert(index, self._newline)

    def _find(self, section, key):
        """Return the option's line number and match, or else the line to add it after (if any) and None."""
        inside, last = False, None
        for index, line in enumerate(self._lines):
            if header := SECTION.match(line):
                inside = header[1].lower() == section.lower()
                if inside:
                    last = index
            elif inside and (match := OPTION.match(line)):
                if match[2].lower() == key.lower():
                    return index, match
                last = index
        return last, None
