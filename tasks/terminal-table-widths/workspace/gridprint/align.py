from .measure import width

ALIGNMENTS = ("left", "right", "centre")


def pad(line, columns, align):
    if align == "left":
        return line.ljust(columns)
    if align == "right":
        return line.rjust(columns)
    spare = columns - width(line)
    return " " * (spare // 2) + line + " " * (spare - spare // 2)
