def truncate(text, columns, ellipsis="…"):
    if len(text) <= columns:
        return text
    if len(ellipsis) > columns:
        ellipsis = ""
    return text[: columns - len(ellipsis)] + ellipsis
