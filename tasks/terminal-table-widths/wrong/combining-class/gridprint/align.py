from .measure import width

ALIGNMENTS = ("left", "right", "centre")


def pad(line, columns, align):
    spare = columns - width(line)
    if align == "left":
        return line + " " * spare
    if align == "right":
        return " " * spare + line
    return " " * (spare // 2) + line + " " * (spare - spare // 2)
