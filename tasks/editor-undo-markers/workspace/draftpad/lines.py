def line_start(text, pos):
    return text.rfind("\n", 0, pos) + 1


def next_line_start(text, pos):
    found = text.find("\n", pos)
    return len(text) if found < 0 else found + 1


def selected_lines(doc):
    """Start offsets of the lines that the selections touch, last to first."""
    starts = set()
    for item in doc.selections:
        starts.add(line_start(doc.text, item.start))
        starts.update(i + 1 for i in range(item.start, item.end - 1) if doc.text[i] == "\n")
    return sorted(starts, reverse=True)
