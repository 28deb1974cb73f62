def pick(lines, delimiter, columns, sample):
    """The chosen columns of an evenly spread `sample` percent of the lines."""
    for number, line in enumerate(lines):
        if number * sample % 100 >= sample:
            continue
        cells = line.split(delimiter)
        if columns:
            cells = [cells[column - 1] if column <= len(cells) else "" for column in columns]
        yield delimiter.join(cells)
