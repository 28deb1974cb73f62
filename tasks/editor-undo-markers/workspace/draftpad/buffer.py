from .errors import PositionError


class Buffer:
    def __init__(self, text):
        self.text = text

    def check(self, start, end):
        if not 0 <= start <= end <= len(self.text):
            raise PositionError(f"{start}..{end} is outside 0..{len(self.text)}")

    def apply(self, edit):
        self.text = self.text[: edit.start] + edit.new + self.text[edit.end :]

    def apply_all(self, edits):
        """Apply edits that do not overlap, given last to first, copying the text only once."""
        parts, upto = [], len(self.text)
        for edit in edits:
            parts += [self.text[edit.end : upto], edit.new]
            upto = edit.start
        parts.append(self.text[:upto])
        self.text = "".join(reversed(parts))
