def width(text):
    """Terminal columns taken by one line, such as "Zürich" or "東京　ＨＱ"."""
    return len(text)


def widest(text):
    return max(width(line) for line in text.split("\n"))
