from typing import NamedTuple


class Border(NamedTuple):
    top: str
    middle: str
    bottom: str
    across: str
    down: str

    def rule(self, corners, widths):
        left, joint, right = corners
        return left + joint.join(self.across * (w + 2) for w in widths) + right

    def row(self, cells):
        return self.down + self.down.join(f" {cell} " for cell in cells) + self.down


BORDERS = {
    "light": Border("┌┬┐", "├┼┤", "└┴┘", "─", "│"),
    "ascii": Border("+++", "+++", "+++", "-", "|"),
}
